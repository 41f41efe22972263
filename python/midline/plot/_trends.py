"""Features along a curve or along lineages: all in a heat map, or a panel for each."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from midline._along.features import Features, Which, features_of
from midline._along.positions import Branched, Positions, lineage_name, positions_of
from midline._along.trends import DEFAULT_FDR, Trends, label_of, ranked
from midline._curves.curve import Projection
from midline._errors import InputError
from midline._input.arrays import Floats
from midline._input.indexes import require_same_rows
from midline.plot import _style
from midline.plot._scene import FEWER_DOTS, sample

# Along one curve, along every lineage, or along some lineages by their number.
AnyTrends: TypeAlias = Trends | Sequence[Trends] | Mapping[int, Trends]

_MOST_LABELS = 60
_MOST_PANELS = 100
_USUAL_PANELS = 6
_LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}


def heatmap(
    trends: AnyTrends,
    which: Which | None = None,
    *,
    count: int | None = 50,
    fdr: float = DEFAULT_FDR,
    cmap: Any = "viridis",
    first: int = 0,
    ax: Axes | None = None,
) -> Axes:
    """Draw the trends as rows in the order of their peaks, each scaled from its least to its most.

    Lineages stand side by side, with one order and one scale for each feature.

    Args:
        trends: From `midline.trends`.
        which: The features, by name or index. By default the clearest `count` of those with a
            q-value up to `fdr`. If there is none, the title says so, and the best are drawn.
        count: None draws all that pass.
        cmap: A Matplotlib colour map.
        first: The number of the first lineage, for those whose leaf is unknown.
        ax: Where to draw. A new figure by default.
    """
    lineages = _by_number(trends)
    every = list(lineages.values())
    chosen = ranked(every, count, fdr) if which is None else every[0].index(which)
    nothing = which is None and not chosen
    chosen = _some(ranked(every, count) if nothing else chosen)
    chosen, values = _by_peak(every, chosen)

    ax = ax or _figure(*heatmap_size(len(chosen), len(every))).add_subplot()
    panels = [ax] if isinstance(trends, Trends) else _side_by_side(ax, lineages, first)
    for panel, each, rows in zip(panels, every, values, strict=True):
        extent = (each.grid[0], each.grid[-1], len(chosen) - 0.5, -0.5)
        image = panel.imshow(
            rows, cmap, aspect="auto", interpolation="nearest", extent=extent, vmin=0, vmax=1
        )
        panel.set_yticks([])
        _style.label_axes(panel, "position", "")
    if len(chosen) <= _MOST_LABELS:
        labels = [label_of(every[0], index) for index in chosen]
        panels[0].set_yticks(range(len(chosen)), labels, fontsize="x-small", **_LITERAL)
    else:
        panels[0].set_ylabel(f"{len(chosen):,} features, by peak")
    if nothing:
        note = f"No feature changes at a false discovery rate of {100 * fdr:g}%"
        ax.set_title(note, loc="left", fontsize="medium", pad=20)
    bar = ax.figure.colorbar(image, ax=ax, shrink=0.6, aspect=25, label="trend")
    bar.set_ticks([0, 1], labels=["least", "most"])
    return ax


def trend(
    position: ArrayLike | Projection | Branched,
    features: Any,
    trends: AnyTrends,
    which: Which | None = None,
    *,
    weights: ArrayLike | None = None,
    ncols: int = 3,
    ylabel: str = "value",
    first: int = 0,
    axes: Axes | Sequence[Axes] | NDArray[Any] | None = None,
) -> NDArray[Any]:
    """Draw a panel for each feature, with its rows and its trend: a line for each lineage.

    Returns an array of the Axes. At most 10,000 rows are drawn. On lineages, each has the colour of
    the one that it belongs to most, or grey if it is shared.

    Args:
        position, features, weights: As they were given to `midline.trends`.
        trends: What that returned.
        which: The features, by name or index. By default the six clearest.
        ncols: The panels in each row of a new figure.
        ylabel: What the features' values are.
        first: The number of the first lineage, for those whose leaf is unknown.
        axes: One to draw on for each feature. A new figure by default.
    """
    require_same_rows(features, position=position, weights=weights)
    lineages = _by_number(trends)
    every = list(lineages.values())
    placed, given = positions_of(position, weights, None), features_of(features)
    if isinstance(trends, Trends) and placed.position.shape[1] > 1:
        raise InputError("say which lineage these trends are on: pass {number: trends}")
    _require_match(placed, given, lineages)
    chosen = _some(ranked(every, _USUAL_PANELS) if which is None else every[0].index(which))
    panels = panels_in(None, len(chosen), ncols) if axes is None else np.array(axes, object).ravel()
    if len(panels) < len(chosen):
        raise InputError(f"there are {len(panels)} axes for {len(chosen)} features")

    rows, along, owner = _dots(placed, list(lineages))
    if (period := every[0].period) is not None:
        along %= period
    branched = not isinstance(trends, Trends)
    palette = colormaps["tab10" if len(every) <= 10 else "tab20"]
    colors = [palette(k % palette.N) if branched else _style.ACCENT for k in range(len(every))]
    for ax, index, values in zip(panels, chosen, given.take(rows, chosen).T, strict=False):
        xy = np.c_[along, values]
        for k, color in enumerate([_style.FAINT, *colors], -1):
            _style.dots(ax, xy[owner == k], 20 * len(xy), color=color)
        lines = []
        for each, color in zip(every, colors if branched else [_style.INK], strict=True):
            ax.plot(each.grid, each.fitted[:, index], color="white", linewidth=3.6, zorder=1.9)
            lines += ax.plot(each.grid, each.fitted[:, index], color=color, linewidth=2)
        ax.set_title(label_of(every[0], index), loc="left", fontsize="medium", **_LITERAL)
        ax.set_title(_q_value(every, index), loc="right", fontsize="small")
        _style.label_axes(ax, "position", ylabel)
    if branched:
        labels = [lineage_name(number + first, each.leaf) for number, each in lineages.items()]
        legend = panels[0].legend(lines, labels, fontsize="x-small", framealpha=0.7, loc="best")
        for text in legend.get_texts():
            text.set(**_LITERAL)
    return panels[: len(chosen)]


def heatmap_size(features: int, lineages: int) -> tuple[float, float]:
    return min(5 + 2.5 * lineages, 20), float(np.clip(1.2 + 0.13 * features, 3, 9))


def panels_in(figure: Any, count: int, ncols: int = 3) -> NDArray[Any]:
    """A grid of Axes on `figure`, which is resized to suit them, or else on a new one."""
    if count > _MOST_PANELS:
        raise InputError(
            f"at most {_MOST_PANELS} features get a panel each, not {count:,}. Draw a heat map"
        )
    if ncols < 1:
        raise InputError(f"ncols must be at least 1, not {ncols}")
    across = min(count, ncols)
    down = math.ceil(count / across)
    size = (0.6 + 3.4 * across, 0.4 + 2.5 * down)
    figure = figure or _figure(*size)
    figure.set_size_inches(size)
    return np.array([figure.add_subplot(down, across, k + 1) for k in range(count)], object)


def _figure(width: float, height: float) -> Figure:
    # Importing pyplot picks a backend, which callers with their own Axes need not pay for.
    from matplotlib import pyplot

    return pyplot.figure(figsize=(width, height), layout="constrained")


def _by_number(trends: AnyTrends) -> dict[int, Trends]:
    if isinstance(trends, Mapping):
        lineages = dict(trends)
    else:
        lineages = dict(enumerate(trends if isinstance(trends, Sequence) else [trends]))
    if not lineages or not all(isinstance(each, Trends) for each in lineages.values()):
        raise TypeError("trends must be what midline.trends returned")
    if len({(len(each), each.names) for each in lineages.values()}) > 1:
        raise InputError("the lineages' trends must be of the same features")
    return lineages


def _some(chosen: list[int]) -> list[int]:
    if not chosen:
        raise InputError("no feature is chosen, so there is nothing to draw")
    return chosen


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


def _side_by_side(ax: Axes, lineages: Mapping[int, Trends], first: int) -> list[Axes]:
    """Panels inside `ax`, as wide as their lineages are long."""
    ax.set_axis_off()
    lengths = np.array([np.ptp(each.grid) for each in lineages.values()])
    gap = 0.1 / (len(lengths) + 3)
    widths = lengths / lengths.sum() * (1 - gap * (len(lengths) - 1))
    lefts = np.cumsum(widths + gap) - widths - gap
    panels = [ax.inset_axes((left, 0, width, 1)) for left, width in zip(lefts, widths, strict=True)]
    for panel, (number, each) in zip(panels, lineages.items(), strict=True):
        title = lineage_name(number + first, None) if each.leaf is None else f"to {each.leaf}"
        panel.set_title(title, fontsize="medium", **_LITERAL)
        panel.locator_params(axis="x", nbins=4, prune="upper")
    return panels


def _require_match(placed: Positions, given: Features, lineages: Mapping[int, Trends]) -> None:
    (rows, count), found = given.matrix.shape, next(iter(lineages.values()))
    if rows != len(placed.position):
        raise InputError(f"the features have {rows:,} rows for {len(placed.position):,} positions")
    if count != len(found) or (given.names and found.names and given.names != found.names):
        raise InputError("the trends are of other features. Pass the same ones, in the same order")
    if max(lineages) >= placed.position.shape[1]:
        raise InputError("the trends and the positions are of different lineages")


def _dots(placed: Positions, numbers: list[int]) -> tuple[NDArray[np.intp], Floats, NDArray[Any]]:
    """Some rows, their positions, and the place in `numbers` of their lineage: -1 if shared."""
    position = placed.position[:, numbers]
    weights = 1.0 if placed.weights is None else placed.weights[:, numbers]
    belonging = np.where(np.isnan(position), 0, weights)
    rows = np.flatnonzero(belonging.any(axis=1))
    rows = rows[sample(len(rows), FEWER_DOTS)]
    owner = belonging[rows].argmax(axis=1)
    shared = (belonging[rows] > 0.9 * belonging[rows, owner, None]).sum(axis=1) > 1
    return rows, position[rows, owner], np.where(shared, -1, owner)


def _q_value(lineages: list[Trends], index: int) -> str:
    least = min(each.q_value[index] for each in lineages)
    text = f"q = {least:.2g}" if least > 1e-300 else "q < 1e-300"
    return text if len(lineages) == 1 else f"least {text}"
