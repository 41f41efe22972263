"""Points, their curve, and the lines between them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import is_color_like
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike, NDArray

from midline._arrays import Data, Floats, Points, column_names, floats
from midline._curve import Curve, Projection, matched, plural
from midline._errors import InputError
from midline.plot import _style
from midline.plot._plane import choose_plane

_MOST_DOTS = 30_000  # more only hide each other
_MOST_LINES = 2_000
_LINES_BY_DEFAULT = 300


class _Shown(NamedTuple):
    """The rows that are drawn."""

    rows: NDArray[np.intp]
    points: Floats
    nearest: Floats
    position: Floats
    outlier: NDArray[np.bool_]


def curve(
    x: Data,
    fit_or_curve: Projection | Curve,
    *,
    color: ArrayLike | None = None,
    lines: bool | None = None,
    columns: Sequence[str] | None = None,
    show: Sequence[str | int] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the rows of `x` and a curve, on the leading components if there are over two columns.

    Past 30,000 rows a fixed random sample is drawn. Outliers are crosses; those so far away that
    they would shrink the rest to a speck are counted in the legend instead.

    Args:
        x: The rows: an array or a data frame.
        fit_or_curve: The `Fit` or `Projection` of those rows, or a `Curve` to project them on.
        color: Numbers or labels, one for each row, or one Matplotlib colour. Position by default.
        lines: Join rows to their nearest points. By default, up to 300 rows.
        columns: Names for an array's columns, in place of the curve's.
        show: Two columns to draw, by name or index, in place of the leading components.
        ax: Where to draw. A new figure by default.
    """
    if not isinstance(fit_or_curve, Projection | Curve):
        raise TypeError("fit_or_curve must be a Fit, a Projection or a Curve")
    path = fit_or_curve if isinstance(fit_or_curve, Curve) else fit_or_curve.curve
    points, names = matched(x, "x", path)
    if columns is not None:
        names = column_names(columns, path.dimensions)
    _check_color(color, len(points))
    shown, vertices = _select(points, fit_or_curve), path.vertices
    inliers = shown.points[~shown.outlier]
    varied = len(inliers) > 2 and np.ptp(inliers, axis=0).any()
    plane = choose_plane(inliers if varied else vertices, path.scale, names, show)

    xy, line = plane(shown.points), plane(vertices)
    near = ~shown.outlier | _in_reach(xy, np.vstack([xy[~shown.outlier], line]))
    ax = ax or _style.new_axes()
    if lines or (lines is None and len(xy) <= _LINES_BY_DEFAULT):
        segments = np.stack([xy[near], plane(shown.nearest[near])], axis=1)[:_MOST_LINES]
        ax.add_collection(LineCollection(list(segments), color=_style.FAINT, lw=0.6, zorder=0.5))
    groups = _draw_rows(ax, xy, shown, path, color)
    entries = [*groups.items(), *_draw_curve(ax, line)]
    if shown.outlier.any():
        entries.append(_draw_outliers(ax, xy[shown.outlier], near[shown.outlier]))

    sampled = f"{len(xy):,} of {len(points):,} rows drawn" if len(xy) < len(points) else ""
    _style.legend(ax, entries, sampled)
    _style.label_axes(ax, *plane.labels)
    if plane.same_units:
        ax.set_aspect("equal", adjustable="datalim")
    if not plane.labels[1]:
        ax.set_yticks([])
    return ax


def _check_color(color: Any, rows: int) -> None:
    if color is not None and np.shape(color) != (rows,) and not is_color_like(color):
        raise InputError(f"color must be one colour, or a value for each of the {rows} rows")


def _select(points: Points, source: Projection | Curve) -> _Shown:
    # In random order, so that no part of a sorted table is always on top.
    rows = np.random.default_rng(0).choice(len(points), min(len(points), _MOST_DOTS), replace=False)
    if isinstance(source, Curve):
        try:
            source = source.project(points[rows], missing="partial")
        except InputError as error:
            error.row = None if error.row is None else int(rows[error.row])
            raise
        position, outlier = source.position, source.outlier
    elif len(source.position) == len(points):
        position, outlier = source.position[rows], source.outlier[rows]
    else:
        raise InputError(
            f"x has {len(points)} rows, but the fit has {len(source.position)}. "
            "To draw other rows, pass fit.curve"
        )
    placed = ~np.isnan(position)
    rows, position, outlier = rows[placed], position[placed], outlier[placed]
    nearest = source.curve(position)
    filled = np.where(np.isnan(points[rows]), nearest, points[rows])
    return _Shown(rows, filled, nearest, position, outlier)


def _in_reach(xy: Floats, bulk: Floats) -> NDArray[np.bool_]:
    """Which of `xy` lie within the bulk's box, grown by its own size on each side."""
    low, high = bulk.min(axis=0), bulk.max(axis=0)
    return np.asarray(((xy >= 2 * low - high) & (xy <= 2 * high - low)).all(axis=1))


def _draw_rows(ax: Axes, xy: Floats, shown: _Shown, path: Curve, color: Any) -> dict[str, Any]:
    """Draws the inliers, and returns a legend entry for each group of them."""
    keep = ~shown.outlier
    if color is None:
        palette = _style.CYCLIC if path.closed else "viridis"
        _style.dots_by_value(
            ax, xy[keep], shown.position[keep], "position", cmap=palette, vmin=0, vmax=path.length
        )
    elif isinstance(color, str | tuple) and is_color_like(color):
        _style.dots(ax, xy[keep], len(xy), color=color)
    else:
        values = np.asarray(color)[shown.rows[keep]]
        if values.dtype.kind not in "iuf":
            return _style.dots_by_group(ax, xy[keep], values)
        name = getattr(color, "name", None)
        _style.dots_by_value(ax, xy[keep], floats(values, "color"), str(name or ""))
    return {}


def _draw_curve(ax: Axes, line: Floats) -> list[tuple[str, Any]]:
    halo = [withStroke(linewidth=3.6, foreground="white")]
    (stroke,) = ax.plot(*line.T, color=_style.INK, linewidth=1.8, path_effects=halo, zorder=3)
    (start,) = ax.plot(*line[0], "o", color=_style.INK, markerfacecolor="white", mew=1.8, zorder=4)
    return [("curve", stroke), ("start", start)]


def _draw_outliers(ax: Axes, xy: Floats, near: NDArray[np.bool_]) -> tuple[str, Any]:
    size = 22 if len(xy) < 200 else 8
    x, y = xy[near].T
    crosses = ax.scatter(x, y, s=size, marker="x", color=_style.ALERT, linewidths=0.8)
    far = int((~near).sum())
    return plural(len(xy), "outlier") + (f" ({far:,} out of view)" if far else ""), crosses
