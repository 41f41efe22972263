"""Points, their curve, and the lines between them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import is_color_like
from matplotlib.patches import FancyArrowPatch
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike, NDArray

from midline._curves.curve import Curve, Projection
from midline._curves.result import Fit
from midline._errors import InputError
from midline._input.arrays import Data, Floats, floats
from midline._input.indexes import require_same_rows
from midline._words import plural
from midline.plot import _style
from midline.plot._plane import Plane
from midline.plot._scene import Scene, Shown, embedded_scene, scene
from midline.plot._style import Palette

MOST_DOTS = 30_000  # more only hide each other
_MOST_LINES = 2_000
_LINES_BY_DEFAULT = 300
_CROWD = 500
# Rows are thin when half lie within this share of the picture from the curve.
_THIN = 0.01
_ARROWS = 6


def curve(
    x: Data | None,
    fit_or_curve: Projection | Curve,
    *,
    color: ArrayLike | None = None,
    palette: Palette | None = None,
    embedding: Data | None = None,
    lines: bool | None = None,
    columns: Sequence[str] | None = None,
    show: Sequence[str | int] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw rows and their curve. `midline.plot.fit` is another name for this.

    More than two columns are drawn on their two leading principal components. Past 30,000 rows, a
    fixed random sample is drawn. Outliers are crosses, and very far ones are only counted in the
    legend.

    Args:
        x: The rows: an array or a data frame. With `embedding` and a fit, it may be None.
        fit_or_curve: The `midline.Fit` or `midline.Projection` of those rows, or a `midline.Curve`
            to place them on.
        color: Numbers or labels, one for each row, or one Matplotlib colour. Position by default.
        palette: For labels, a dict of their colours, in the legend's order.
        embedding: Other coordinates of the same rows, such as UMAP's, to draw in place of `x`.
            `midline.embed` carries the curve there.
        lines: Join rows, at most 2,000, to their nearest points. On by default for up to 300 rows.
        columns: Names for an array's columns, in place of the curve's.
        show: Two columns to draw, by name or index, in place of the components.
        ax: The Axes to draw on. A new pyplot figure by default. The legend goes below the axes if
            the figure's layout is "constrained" or "tight", and otherwise inside.
    """
    if not isinstance(fit_or_curve, Projection | Curve):
        raise TypeError("fit_or_curve must be a Fit, a Projection or a Curve")
    path = fit_or_curve if isinstance(fit_or_curve, Curve) else fit_or_curve.curve
    if x is not None and embedding is None:
        view = scene(x, fit_or_curve, columns, show, MOST_DOTS)
    else:
        if x is not None and isinstance(fit_or_curve, Curve):
            fit_or_curve = path.project(x, missing="partial")
        if embedding is None or isinstance(fit_or_curve, Curve):
            raise InputError("x may be None only with an embedding, and a fit that has its rows")
        if lines:
            raise InputError("rows have no nearest points in an embedding, so leave out lines")
        view, lines = embedded_scene(embedding, fit_or_curve, columns, show, MOST_DOTS), False
    check_color(color, view.total)
    require_same_rows(x, color=color, embedding=embedding)
    shown, xy, near = view.shown, view.xy, view.near

    ax = ax or _style.new_axes()
    thin = embedding is None and _is_thin(view)
    if lines or (lines is None and len(xy) <= _LINES_BY_DEFAULT):
        segments = np.stack([xy[near], view.plane(shown.nearest[near])], axis=1)[:_MOST_LINES]
        ax.add_collection(LineCollection(list(segments), color=_style.FAINT, lw=0.6, zorder=0.5))
    before = len(ax.collections)
    groups = _draw_rows(ax, xy, shown, path, color, palette)
    for dots in ax.collections[before:] if thin else ():
        dots.set(sizes=[float(np.clip(300 / np.sqrt(len(xy)), 2, 16))], alpha=0.9)
    entries = [*groups.items(), *draw_curve(ax, view, thin)]
    timed = isinstance(fit_or_curve, Fit) and fit_or_curve.options.get("time") is not None
    if thin or timed or path.lonlat:
        _draw_arrows(ax, view.line)
    if shown.outlier.any():
        entries.append(draw_outliers(ax, xy[shown.outlier], near[shown.outlier]))
    return frame(ax, view, entries)


def frame(ax: Axes, view: Scene, entries: list[tuple[str, Any]]) -> Axes:
    """Adds the legend and the axes of a picture in a plane."""
    return frame_plane(ax, view.plane, entries, _style.sampled(len(view.xy), view.total))


def frame_plane(ax: Axes, plane: Plane, entries: list[tuple[str, Any]], note: str) -> Axes:
    _style.legend(ax, entries, note)
    _style.label_axes(ax, *plane.labels)
    if plane.same_units:
        ax.set_aspect(plane.aspect, adjustable="datalim")
    if plane.middle is not None:
        ax.ticklabel_format(useOffset=False)
        if np.abs(ax.dataLim.intervalx).max() > 180:
            ax.xaxis.set_major_formatter(lambda east, _: f"{(east + 180) % 360 - 180:.8g}")
        ax.locator_params(axis="x", nbins=6)
    if not plane.labels[1]:
        ax.set_yticks([])
    return ax


def check_color(color: Any, rows: int) -> None:
    if color is not None and np.shape(color) != (rows,) and not is_color_like(color):
        raise InputError(f"color must be one colour, or a value for each of the {rows} rows")


def _draw_rows(
    ax: Axes, xy: Floats, shown: Shown, path: Curve, color: Any, palette: Palette | None
) -> dict[str, Any]:
    """Draws the inliers, and returns a legend entry for each group of them."""
    keep = ~shown.outlier
    if color is not None:
        return draw_by_color(ax, xy[keep], color, shown.rows[keep], palette)
    ramp = _style.CYCLIC if path.closed else "viridis"
    _style.dots_by_value(
        ax, xy[keep], shown.position[keep], "position", cmap=ramp, vmin=0, vmax=path.length
    )
    return {}


def draw_by_color(
    ax: Axes, xy: Floats, color: Any, rows: NDArray[np.intp], palette: Palette | None = None
) -> dict[str, Any]:
    """`color` is one colour, or has a value for every row, of which `xy` shows `rows`."""
    if isinstance(color, str | tuple) and is_color_like(color):
        _style.dots(ax, xy, len(xy), color=color)
        return {}
    values = np.asarray(color)[rows]
    if palette is not None:
        return _style.dots_by_palette(ax, xy, values, palette)
    if values.dtype.kind not in "iuf":
        return _style.dots_by_group(ax, xy, values)
    name = getattr(color, "name", None)
    _style.dots_by_value(ax, xy, floats(values, "color"), str(name or ""))
    return {}


def _is_thin(view: Scene) -> bool:
    stretch = [1, view.plane.aspect]
    apart = np.linalg.norm((view.xy - view.plane(view.shown.nearest)) * stretch, axis=1)
    return bool(apart.size and np.median(apart) < _THIN * np.ptp(view.line * stretch, axis=0).max())


def _draw_arrows(ax: Axes, line: Floats) -> None:
    for share in (np.arange(_ARROWS) + 0.5) / _ARROWS:
        k = int(share * (len(line) - 1))
        tail, head = line[k], line[k + 1]
        style: dict[str, Any] = {
            "mutation_scale": 17,
            "shrinkA": 0,
            "shrinkB": 0,
            "lw": 0,
            "zorder": 3.5,
        }
        ax.add_artist(FancyArrowPatch(tail, head, arrowstyle="-|>", color=_style.INK, **style))


def draw_curve(ax: Axes, view: Scene, thin: bool = False) -> list[tuple[str, Any]]:
    # A halo lifts the curve off a crowd, but is nearly as wide as a dot, so it hides a few rows.
    crowd = len(view.xy) > _CROWD and not thin
    halo = [withStroke(linewidth=3.2, foreground="white")] if crowd else []
    width, face = (1.8, "white") if crowd else (0.6 if thin else 1.3, "none")
    line = view.line
    (stroke,) = ax.plot(*line.T, color=_style.INK, linewidth=width, path_effects=halo, zorder=3)
    if not view.rooted:
        return [("curve", stroke)]
    (start,) = ax.plot(
        *line[0], "o", color=_style.INK, mfc=face, mew=max(width, 1.3), ms=8, zorder=4
    )
    return [("curve", stroke), ("start", start)]


def draw_outliers(ax: Axes, xy: Floats, near: NDArray[np.bool_]) -> tuple[str, Any]:
    size = 22 if len(xy) < 200 else 8
    x, y = xy[near].T
    crosses = ax.scatter(x, y, s=size, marker="x", color=_style.ALERT, linewidths=0.8)
    far = int((~near).sum())
    return plural(len(xy), "outlier") + (f" ({far:,} out of view)" if far else ""), crosses
