"""Many trends as the rows of a heat map, under a strip of the rows' labels."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from midline._along.covariates import Labels, labels_from
from midline._along.evidence import DEFAULT_FDR, label_of, ranked
from midline._along.features import Which
from midline._along.positions import Branched, Positions, lineage_name
from midline._along.trends import Trends
from midline._curves.curve import Projection
from midline._errors import InputError
from midline._input.arrays import Floats
from midline.plot import _style
from midline.plot._sides import LITERAL, AnyTrends, by_number, new_figure, on_sides, some
from midline.plot._tree import cluster_colors

_MOST_LABELS = 60
_STRIP_BINS = 40


def heatmap(
    trends: AnyTrends,
    which: Which | None = None,
    *,
    count: int | None = 50,
    fdr: float = DEFAULT_FDR,
    cmap: Any = "viridis",
    labels: Any = None,
    position: ArrayLike | Projection | Branched | None = None,
    groups: Any = None,
    palette: _style.Palette | None = None,
    first: int = 0,
    ax: Axes | None = None,
) -> Axes:
    """Draw trends as the rows of a heat map, in the order of their peaks.

    Each is scaled from its least value to its greatest. Lineages or groups stand side by side, with
    one order and one scale for each feature.

    Args:
        trends: What `midline.trends` returned.
        which: The features, by name or index. By default the clearest.
        count: How many to draw by default. None sets no limit.
        fdr: The greatest q-value to draw by default. If no feature passes, the title says so, and
            the best are drawn.
        cmap: A Matplotlib colour map.
        labels: One for each row, such as its cell type, to draw in a strip above the map.
        position: For that strip, the positions that `midline.trends` was given.
        groups: For that strip, the groups that it was given.
        palette: A dict of the labels' colours.
        first: The number to call the first lineage by, where leaves are unknown.
        ax: The Axes to draw on. A new figure by default.
    """
    lineages = by_number(trends)
    every = list(lineages.values())
    chosen = ranked(every, count, fdr) if which is None else every[0].index(which)
    nothing = which is None and not chosen
    chosen = some(ranked(every, count) if nothing else chosen)
    chosen, values = _by_peak(every, chosen)

    ax = ax or new_figure(*heatmap_size(len(chosen), len(every))).add_subplot()
    panels = [ax] if isinstance(trends, Trends) else _side_by_side(ax, lineages)
    for panel, each, rows in zip(panels, every, values, strict=True):
        extent = (each.grid[0], each.grid[-1], len(chosen) - 0.5, -0.5)
        image = panel.imshow(
            rows, cmap, aspect="auto", interpolation="nearest", extent=extent, vmin=0, vmax=1
        )
        panel.set_yticks([])
        _style.label_axes(panel, "position", "")
    if len(chosen) <= _MOST_LABELS:
        names = [label_of(every[0], index) for index in chosen]
        panels[0].set_yticks(range(len(chosen)), names, fontsize="x-small", **LITERAL)
    else:
        panels[0].set_ylabel(f"{len(chosen):,} features, by peak")
    if labels is not None:
        if position is None:
            raise InputError("a strip of labels needs the rows' position too")
        placed = on_sides(trends, position, None, groups)
        kinds = labels_from(labels, "labels", len(placed.position))
        given = {str(label): color for label, color in (palette or {}).items()}
        usual = zip(kinds.names, cluster_colors(len(kinds.names)), strict=True)
        colors = [given.get(name, color) for name, color in usual]
        for k, each in enumerate(every):
            _strip(panels[k], each, placed.at([k]), kinds, colors)
        keys = [(name, Patch(color=color)) for name, color in zip(kinds.names, colors, strict=True)]
        _style.legend(ax, keys[:_MOST_LABELS], most_columns=6)
    if not isinstance(trends, Trends):
        for panel, (number, each) in zip(panels, lineages.items(), strict=True):
            own = lineage_name(number + first, None) if each.leaf is None else f"to {each.leaf}"
            panel.set_title(
                each.group or own, fontsize="medium", y=1 if labels is None else 1.06, **LITERAL
            )
    if nothing:
        note = f"No feature changes at a false discovery rate of {100 * fdr:g}%"
        ax.set_title(note, loc="left", fontsize="medium", pad=20 if labels is None else 36)
    bar = ax.figure.colorbar(image, ax=ax, shrink=0.6, aspect=25, label="trend")
    bar.set_ticks([0, 1], labels=["least", "most"])
    return ax


def heatmap_size(features: int, lineages: int) -> tuple[float, float]:
    return min(5 + 2.5 * lineages, 20), float(np.clip(1.2 + 0.13 * features, 3, 9))


def _by_peak(lineages: list[Trends], chosen: list[int]) -> tuple[list[int], Floats]:
    """The features in order, and their trends from 0 to 1: lineages x features x grid."""
    values = np.array([each.fitted[:, chosen].T for each in lineages])
    values -= values.min(axis=(0, 2), keepdims=True)
    spread = values.max(axis=(0, 2), keepdims=True)
    values /= np.where(spread > 0, spread, 1)
    # A feature goes by the lineage where it is highest. Many peak at an end, and among those the
    # ones that are high for longer stand nearer the middle.
    own = values.max(axis=2).argmax(axis=0), np.arange(len(chosen))
    peaks = np.array([each.peak[chosen] for each in lineages])[own]
    mass = values[own] + 1e-9
    order = np.lexsort((mass @ np.arange(mass.shape[1]) / mass.sum(axis=1), peaks))
    return [chosen[row] for row in order], values[:, order]


def _side_by_side(ax: Axes, lineages: Mapping[int, Trends]) -> list[Axes]:
    """Panels inside `ax`, as wide as their lineages are long."""
    ax.set_axis_off()
    lengths = np.array([np.ptp(each.grid) for each in lineages.values()])
    gap = 0.1 / (len(lengths) + 3)
    widths = lengths / lengths.sum() * (1 - gap * (len(lengths) - 1))
    lefts = np.cumsum(widths + gap) - widths - gap
    panels = [ax.inset_axes((left, 0, width, 1)) for left, width in zip(lefts, widths, strict=True)]
    for panel in panels:
        panel.locator_params(axis="x", nbins=4, prune="upper")
    return panels


def _strip(panel: Axes, found: Trends, rows: Positions, labels: Labels, colors: Any) -> None:
    """Above the panel, each label's share of the rows along it. `rows` has the one side."""
    position = rows.position[:, 0] if found.period is None else rows.position[:, 0] % found.period
    weights = np.ones(len(position)) if rows.weights is None else rows.weights[:, 0]
    kept = ~np.isnan(position) & (labels.codes >= 0)
    edges = np.linspace(found.grid[0], found.grid[-1], _STRIP_BINS + 1)
    bins = (np.arange(len(labels.names) + 1), edges)
    held = np.histogram2d(labels.codes[kept], position[kept], bins, weights=weights[kept])[0]
    tops = held.cumsum(axis=0) / np.maximum(held.sum(axis=0), 1e-300)
    strip = panel.inset_axes((0, 1.01, 1, 0.05), xlim=edges[[0, -1]], ylim=(0, 1))
    for top, color in zip(tops[::-1], colors[::-1], strict=True):
        strip.stairs(top, edges, fill=True, color=color, linewidth=0)
    strip.set_axis_off()
