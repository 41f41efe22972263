"""Rows, and the curves of their lineages."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import is_color_like
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike, NDArray

import midline
from midline._along.positions import lineage_weights
from midline._curves.curve import matched, require_computed
from midline._errors import InputError
from midline._input.arrays import Data, Floats, Names, Points, column_names, floats, table
from midline._input.indexes import require_same_rows
from midline._trees.lineages import Lineages
from midline._trees.tree import Assignment, Tree, on_no_lineage
from midline._words import plural
from midline.plot import _style
from midline.plot._curve import MOST_DOTS, check_color, draw_by_color, draw_outliers, frame_plane
from midline.plot._forks import join_at_roots, trunk_sizes
from midline.plot._plane import choose_plane
from midline.plot._scene import in_reach, reaches_start, sample
from midline.plot._style import Palette
from midline.plot._tips import Tip, name_tips
from midline.plot._tree import cluster_colors

_MOST_IN_LEGEND = 20
# Rows on no lineage are drawn up to this many times the trees' extent away. Farther ones would
# shrink the trees to a dot.
_FARTHEST_ISLAND = 3


class _Space(NamedTuple):
    """The rows and the curves' vertices, in the coordinates that are drawn.

    `rooted` says which of the lines begin at the root.
    """

    points: Points
    names: Names | None
    scale: Floats
    lines: list[Floats]
    rooted: list[bool]


def lineages(
    x: Data | None,
    result: Assignment | Tree,
    *,
    color: ArrayLike | None = None,
    palette: Palette | None = None,
    embedding: Data | None = None,
    columns: Sequence[str] | None = None,
    show: Sequence[str | int] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw rows and their lineages, as `midline.plot.curve` draws one curve.

    Curves are black where they run together. Each then has its own colour, as in the plots of
    trends, and its leaf's label at its end. The ten colours repeat from the eleventh lineage. They
    differ from the clusters' colours, and from scanpy's for up to 28 categories.

    Roots, and rows on no lineage, are ringed. A row with a missing coordinate is left out.

    Args:
        x: The rows. It may be None if `embedding` is given and `result` has the rows' positions.
        result: The `midline.Lineages` or `midline.Assignment` of those rows, or a `midline.Tree` to
            place them on.
        color: "cluster", "position" (the mean), numbers or labels for each row, or one Matplotlib
            colour. By default the cluster where it is known, and otherwise the position.

    The other arguments are as in `midline.plot.curve`.
    """
    if not isinstance(result, Assignment | Tree):
        raise TypeError("result must be a Lineages, an Assignment or a Tree")
    if x is None and (embedding is None or isinstance(result, Tree)):
        raise InputError("x may be None only with an embedding, and a result that has its rows")
    if isinstance(result, Tree):
        assert x is not None
        result = result.project(x, missing="partial")
    require_computed(result)
    space = lineage_space(x, result, embedding)
    total = len(space.points)
    color = _chosen(color, result)
    if x is not None:
        require_same_rows(x, color=color, embedding=embedding)

    rows = sample(total, MOST_DOTS)
    rows = rows[np.isfinite(space.points[rows]).all(axis=1) & ~np.isnan(result.distance[rows])]
    points, outlier = floats(space.points[rows], "x"), result.outlier[rows]
    inliers = points[~outlier]
    varied = len(inliers) > 2 and np.ptp(inliers, axis=0).any()
    names = space.names if columns is None else column_names(columns, len(space.scale))
    lonlat = result.curves[0].lonlat if embedding is None else None
    typical = inliers if varied else np.vstack(space.lines)
    plane = choose_plane(typical, space.scale, names, show, lonlat)
    xy, lines = plane(points), [plane(line) for line in space.lines]

    ax = ax or _style.new_axes()
    bulk, off = np.vstack([xy[~outlier], *lines]), on_no_lineage(result)[rows]
    in_view = off & _beside(xy, bulk)
    dotted, crossed = ~outlier | in_view, outlier & ~off
    entries = _draw_rows(ax, xy[dotted], rows[dotted], result, color, palette)
    entries += draw_curves(ax, lines, space.rooted, result.tree)
    if crossed.any():
        entries.append(draw_outliers(ax, xy[crossed], in_reach(xy[crossed], bulk)))
    if off.any():
        entries.append(_ring(ax, xy[in_view], int(off.sum()), len(xy)))
    return frame_plane(ax, plane, entries, _style.sampled(len(xy), total))


def _beside(xy: Floats, bulk: Floats) -> NDArray[np.bool_]:
    margin = _FARTHEST_ISLAND * np.ptp(bulk, axis=0).max()
    inside = (xy >= bulk.min(axis=0) - margin) & (xy <= bulk.max(axis=0) + margin)
    return np.asarray(inside.all(axis=1))


def _ring(ax: Axes, xy: Floats, count: int, drawn: int) -> tuple[str, Any]:
    """Marks those in view of the `count` rows on no lineage, and returns their legend entry."""
    # Under the dots, or a dense cluster would lose its colour.
    rings = _style.dots(ax, xy, drawn, facecolors="none", edgecolors=_style.INK, zorder=0.8)
    rings.set_linewidth(1)
    far = count - len(xy)
    return f"{plural(count, 'row')} on no lineage" + f" ({far:,} out of view)" * (far > 0), rings


def lineage_space(x: Data | None, result: Assignment, embedding: Data | None) -> _Space:
    return _own(x, result) if embedding is None else _embedded(embedding, result)


def _own(x: Any, result: Assignment) -> _Space:
    curves = result.curves
    points, names = matched(x, "x", curves[0])
    _require_rows(points, "x", result, ". To draw other rows, pass result.tree")
    lines = [curve.vertices for curve in curves]
    return _Space(points, names, curves[0].scale, lines, [True] * len(lines))


def _embedded(embedding: Data, result: Assignment) -> _Space:
    points, names = table(embedding, "embedding")
    _require_rows(points, "embedding", result)
    # A subset of the rows may have left a lineage with none, and so with nothing to follow.
    weights = lineage_weights(result)
    held = np.asarray(weights.any(axis=0))
    if not held.any():
        raise InputError("no row is on a lineage, so there is no curve to draw in the embedding")
    found = iter(midline.embed(result.position[:, held], points, weights=weights[:, held]))
    lines = [next(found) if each else np.empty((0, points.shape[1])) for each in held]
    rooted = list(map(reaches_start, result.position.T, result.curves))
    return _Space(points, names, np.ones(points.shape[1]), lines, rooted)


def _require_rows(points: Points, what: str, result: Assignment, advice: str = "") -> None:
    if len(points) != len(result.distance):
        raise InputError(
            f"{what} has {len(points)} rows, but the result has {len(result.distance)}{advice}"
        )


def _chosen(color: Any, result: Assignment) -> Any:
    clustered = isinstance(result, Lineages)
    if color is None:
        return "cluster" if clustered else "position"
    if not isinstance(color, str):
        check_color(color, len(result.distance))
    elif color == "cluster" and not clustered:
        raise InputError("projected rows have no cluster. To colour by labels, pass them as color")
    elif color not in ("cluster", "position") and not is_color_like(color):
        raise InputError(
            f'color must be "cluster", "position", a colour or a value for each row, not {color!r}'
        )
    return color


def _draw_rows(
    ax: Axes,
    xy: Floats,
    rows: NDArray[np.intp],
    result: Assignment,
    color: Any,
    palette: Palette | None,
) -> list[tuple[str, Any]]:
    """Returns a legend entry for each group of rows."""
    word = color if isinstance(color, str) else None
    if word == "cluster" and isinstance(result, Lineages):
        return _draw_clusters(ax, xy, result.codes[rows], [str(each) for each in result.labels])
    if word == "position":
        longest = max(curve.length for curve in result.curves)
        _style.dots_by_value(ax, xy, result.mean_position[rows], "position", vmin=0, vmax=longest)
        return []
    return list(draw_by_color(ax, xy, color, rows, palette).items())


def _draw_clusters(
    ax: Axes, xy: Floats, codes: NDArray[np.int32], names: list[str]
) -> list[tuple[str, Any]]:
    colors, entries = cluster_colors(len(names)), []
    # One scatter, so that no cluster is always on top of another.
    _style.dots(ax, xy[codes >= 0], len(xy), color=colors[codes[codes >= 0]])
    for code, name in enumerate(names):
        if len(names) <= _MOST_IN_LEGEND:
            entries.append((name, _style.dots(ax, xy[:0], len(xy), color=colors[code])))
        elif (codes == code).any():
            _style.write(
                ax, name, np.median(xy[codes == code], axis=0), fontsize="x-small", alpha=0.7
            )
    if (codes < 0).any():
        rest = _style.dots(ax, xy[codes < 0], len(xy), color=_style.FAINT, zorder=0.9)
        entries.append(("no cluster", rest))
    return entries


def draw_curves(
    ax: Axes, lines: list[Floats], rooted: list[bool], tree: Tree, framed: bool = False
) -> list[tuple[str, Any]]:
    """Each in its own colour from where it leaves the others. `framed` is as in `name_tips`."""
    lines, roots = join_at_roots(tree, lines, rooted)
    colors = [_style.lineage_color(number) for number in range(len(lines))]
    # Every halo goes under every curve, or one would cut the others where they part.
    for line, color, trunk in zip(lines, colors, trunk_sizes(lines), strict=True):
        ax.plot(*line.T, color="white", linewidth=3.8, zorder=2.9)
        ax.plot(*line.T, color=color, linewidth=2, zorder=3)
        ax.plot(*line[:trunk].T, color=_style.INK, linewidth=2.2, zorder=3.1)
    leaves = tree.leaves
    tips = [Tip(line, f"to {leaves[k]}", colors[k]) for k, line in enumerate(lines) if len(line)]
    for tip in tips:
        ax.plot(*tip.line[-1], "o", color=tip.color, mec="white", mew=0.8, ms=6, zorder=4)
    name_tips(ax, tips, framed)
    entries = [("lineage, to its leaf", Line2D([], [], color=_style.INK, linewidth=2))]
    if roots:
        entries.append(("root", _style.mark_roots(ax, np.array(roots))))
    return entries
