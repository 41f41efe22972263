"""The tree of clusters, with the support of its edges."""

import math

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from midline._errors import InputError
from midline._input import options as _options
from midline._input.arrays import Floats
from midline._input.clusters import Label
from midline._trees.lineages import Lineages
from midline._trees.tree import Assignment, Edge, Tree, off_the_tree
from midline.plot import _style

_MOST_RIVALS = 8
_BENDS = (0.25, -0.25, 0.4, -0.4)
_ROOM = 0.35
_CROWD = 25
_LEAST_ACROSS = 4


def tree(result: Assignment | Tree, *, min_support: float = 0.05, ax: Axes | None = None) -> Axes:
    """Draw the clusters as a tree for each root, with each edge's support as its width.

    Roots are ringed, and clusters off the tree lie below as squares. Support is also written on the
    edges: with over 25 clusters, only where it is not 100%.

    Args:
        result: `midline.Lineages`. Or a `midline.Assignment` or `midline.Tree`, which have no
            rivals.
        min_support: Rivals, the edges that some resamples have and the tree lacks, are drawn dashed
            if they have this share of the resamples. At most eight are.
        ax: The Axes to draw on. A new figure by default.
    """
    if not isinstance(result, Assignment | Tree):
        raise TypeError("result must be a Lineages, an Assignment or a Tree")
    if not 0 <= _options.number(min_support, "min_support") <= 1:
        raise InputError("min_support must be between 0 and 1, such as 0.05 for 5%")
    fitted = result if isinstance(result, Tree) else result.tree
    rivals = result.rivals if isinstance(result, Lineages) else []
    rivals = [edge for edge in rivals if edge.support >= min_support][:_MOST_RIVALS]
    joined, off = _layout(fitted), off_the_tree(fitted)
    places = joined | _beneath(joined, off)
    size = "small" if len(places) <= _CROWD else "xx-small"

    ax = ax or _style.new_axes()
    for edge in fitted.edges:
        _draw_edge(ax, edge, places, size)
    taken = [*places.values(), *((places[e.source] + places[e.target]) / 2 for e in fitted.edges)]
    for edge in rivals:
        taken.append(_draw_rival(ax, edge, places, taken, size))
    colors = dict(zip(fitted.labels, cluster_colors(len(fitted.labels)), strict=True))
    area = 260 if len(places) <= _CROWD else 60
    for labels, marker in ((list(joined), "o"), (off, "s")):
        if labels:
            x, y = np.array([places[label] for label in labels]).T
            shades = [colors[label] for label in labels]
            ax.scatter(x, y, area, color=shades, marker=marker, ec="white", zorder=3)
    roots = np.array([places[label] for label in fitted.roots])
    _style.mark_roots(ax, roots, mfc="none", ms=math.sqrt(area))
    for label, place in places.items():
        _style.write(ax, str(label), place, (0, -5 - math.sqrt(area) / 2), va="top", fontsize=size)

    entries = []
    if any(not math.isnan(edge.support) for edge in fitted.edges):
        entries.append(("edge, with its share of the resamples", Line2D([], [], color=_style.INK)))
    if rivals:
        entries.append(("rival edge", Line2D([], [], color=_style.ALERT, linestyle="--")))
    if off:
        entries.append(("off the tree", Line2D([], [], color=_style.INK, marker="s", ls="")))
    if entries:
        _style.legend(ax, entries)
    right, bottom = np.max(list(places.values()), axis=0)
    ax.set(xlim=(-0.5, right + 0.5), ylim=(bottom + 0.6, -0.6))
    ax.set_axis_off()
    return ax


def cluster_colors(count: int) -> Floats:
    """A colour for each cluster, the same in every picture. Grey is kept for rows in none."""
    strong, pale = (np.delete(colormaps["tab20"](range(k, 20, 2)), 7, axis=0) for k in (0, 1))
    palette = np.vstack([strong, pale, colormaps["tab20b"](range(0, 20, 4))])
    return palette[np.arange(count) % len(palette)]


def _layout(fitted: Tree) -> dict[Label, Floats]:
    """Depth, and the mean level of the leaves beyond. Sorted paths keep edges from crossing."""
    order = {label: index for index, label in enumerate(fitted.labels)}
    paths = sorted(fitted.paths, key=lambda path: [order[label] for label in path])
    seen: dict[Label, list[tuple[int, int]]] = {}
    for level, path in enumerate(paths):
        for depth, label in enumerate(path):
            seen.setdefault(label, []).append((depth, level))
    return {label: np.mean(each, axis=0) for label, each in seen.items()}


def _beneath(joined: dict[Label, Floats], labels: list[Label]) -> dict[Label, Floats]:
    """Places in rows under the trees."""
    right, bottom = np.max(list(joined.values()), axis=0)
    across = max(int(right) + 1, _LEAST_ACROSS, math.isqrt(len(labels)))
    return {
        label: np.array([index % across, bottom + 1 + index // across])
        for index, label in enumerate(labels)
    }


def _draw_edge(ax: Axes, edge: Edge, places: dict[Label, Floats], size: str) -> None:
    ends = np.array([places[edge.source], places[edge.target]])
    measured = not math.isnan(edge.support)
    ax.plot(*ends.T, color=_style.INK, linewidth=0.5 + 2.5 * edge.support if measured else 1.5)
    if not measured or (edge.support == 1 and len(places) > _CROWD):
        return
    text, middle = f"{edge.support:.0%}", ends.mean(axis=0)
    if ends[0, 1] == ends[1, 1]:
        _style.write(ax, text, middle, (0, 9), fontsize=size)
    else:
        _style.write(ax, text, middle, fontsize=size, bbox={"color": "white", "pad": 1})


def _draw_rival(
    ax: Axes, edge: Edge, places: dict[Label, Floats], taken: list[Floats], size: str
) -> Floats:
    """An arc, bent so that its label keeps clear of the points in `taken`. Returns that place."""
    start, end = places[edge.source], places[edge.target]
    step = end - start
    bulges = np.outer(_BENDS, [step[1], -step[0]]) / np.hypot(*step)
    room = np.linalg.norm((start + step / 2 + bulges)[:, None] - taken, axis=2).min(axis=1)
    bulge = bulges[np.minimum(room, _ROOM).argmax()]
    t = np.linspace(0, 1, 31)[:, None]
    arc: Floats = start + t * step + 4 * t * (1 - t) * bulge
    ax.plot(*arc.T, color=_style.ALERT, linestyle="--", linewidth=0.8 + 2.2 * edge.support)
    middle: Floats = arc[len(arc) // 2]
    _style.write(ax, f"{edge.support:.0%}", middle, color=_style.ALERT, fontsize=size)
    return middle
