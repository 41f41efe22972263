"""A panel for each feature, with its rows, its trends and their bands."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from midline._along.compare import Comparison
from midline._along.evidence import Evidence, label_of, ranked
from midline._along.features import Features, Which, features_of
from midline._along.positions import Branched, Positions, lineage_name
from midline._along.trends import Trends
from midline._curves.curve import Projection
from midline._errors import InputError
from midline._input.arrays import Floats
from midline._input.indexes import require_same_rows
from midline.plot import _style
from midline.plot._scene import FEWER_DOTS, sample
from midline.plot._sides import LITERAL, AnyTrends, by_number, new_figure, on_sides, some
from midline.plot._tree import cluster_colors

_MOST_PANELS = 100
_USUAL_PANELS = 6


def trend(
    position: ArrayLike | Projection | Branched,
    features: Any,
    trends: AnyTrends,
    which: Which | None = None,
    *,
    weights: ArrayLike | None = None,
    groups: Any = None,
    comparison: Comparison | None = None,
    level: float | None = 0.95,
    palette: _style.Palette | None = None,
    ncols: int = 3,
    ylabel: str = "value",
    first: int = 0,
    axes: Axes | Sequence[Axes] | NDArray[Any] | None = None,
) -> NDArray[Any]:
    """Draw a panel for each feature, with its rows, and a trend for each lineage or group.

    At most 10,000 rows are drawn. On lineages, each has the colour of the one that it belongs to
    most, or grey if it is shared.

    Args:
        position: The positions that `midline.trends` was given.
        features: The features that it was given.
        trends: What it returned.
        which: The features to draw, by name or index. By default the six clearest.
        weights: The weights that `midline.trends` was given.
        groups: The groups that it was given.
        comparison: A `midline.Comparison` of the same features. It then chooses the clearest, and
            gives their q-values.
        level: The confidence of the bands. None draws none.
        palette: A dict of the groups' colours.
        ncols: The number of panels in each row of a new figure.
        ylabel: What the features' values are.
        first: The number to call the first lineage by, where leaves are unknown.
        axes: One Axes for each feature. A new figure by default.

    Returns:
        An array of the Axes.
    """
    require_same_rows(features, position=position, weights=weights)
    lineages = by_number(trends)
    every = list(lineages.values())
    placed, given = on_sides(trends, position, weights, groups), features_of(features)
    _require_match(placed, given, every[0])
    tests: Sequence[Evidence] = every if comparison is None else [comparison]
    if (len(tests[0]), tests[0].names) != (len(every[0]), every[0].names):
        raise InputError("the comparison and the trends are of different features")
    chosen = some(ranked(tests, _USUAL_PANELS) if which is None else every[0].index(which))
    panels = panels_in(None, len(chosen), ncols) if axes is None else np.array(axes, object).ravel()
    if len(panels) < len(chosen):
        raise InputError(f"there are {len(panels)} axes for {len(chosen)} features")

    rows, along, owner = _dots(placed)
    if (period := every[0].period) is not None:
        along %= period
    branched = not isinstance(trends, Trends)
    colors = _colors(lineages, palette) if branched else [_style.ACCENT]
    for ax, index, values in zip(panels, chosen, given.take(rows, chosen).T, strict=False):
        xy = np.c_[along, values]
        for k, color in enumerate([_style.FAINT, *colors], -1):
            _style.dots(ax, xy[owner == k], 20 * len(xy), color=color).set_alpha(0.25)
        lines = []
        for each, color in zip(every, colors if branched else [_style.INK], strict=True):
            if level is not None and each.standard_error is not None:
                lower, upper = each.band(level, index)
                outline = np.r_[each.grid, each.grid[::-1]], np.r_[lower, upper[::-1]]
                ax.fill(*outline, color=color, alpha=0.3, linewidth=0, zorder=1.8)
            ax.plot(each.grid, each.fitted[:, index], color="white", linewidth=2.4, zorder=1.9)
            lines += ax.plot(each.grid, each.fitted[:, index], color=color, linewidth=1.6)
        ax.set_title(label_of(every[0], index), loc="left", fontsize="medium", **LITERAL)
        ax.set_title(_q_value(tests, index), loc="right", fontsize="small")
        _style.label_axes(ax, "position", ylabel)
    if branched:
        labels = [e.group or lineage_name(number + first, e.leaf) for number, e in lineages.items()]
        legend = panels[0].legend(
            lines, [""] * len(lines), fontsize="x-small", framealpha=0.7, loc="best"
        )
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set(text=label, **LITERAL)
    return panels[: len(chosen)]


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
    figure = figure or new_figure(*size)
    figure.set_size_inches(size)
    return np.array([figure.add_subplot(down, across, k + 1) for k in range(count)], object)


def _colors(sides: dict[int, Trends], palette: _style.Palette | None) -> list[Any]:
    given = {str(label): color for label, color in (palette or {}).items()}
    usual = cluster_colors(max(sides) + 1)
    return [
        _style.lineage_color(k) if each.group is None else given.get(each.group, usual[k])
        for k, each in sides.items()
    ]


def _require_match(placed: Positions, given: Features, found: Trends) -> None:
    rows, count = given.matrix.shape
    if rows != len(placed.position):
        raise InputError(f"the features have {rows:,} rows for {len(placed.position):,} positions")
    if count != len(found) or (given.names and found.names and given.names != found.names):
        raise InputError("the trends are of other features. Pass the same ones, in the same order")


def _dots(placed: Positions) -> tuple[NDArray[np.intp], Floats, NDArray[Any]]:
    """Some rows, their positions, and the column of their side: -1 if shared."""
    position = placed.position
    weights = 1.0 if placed.weights is None else placed.weights
    belonging = np.where(np.isnan(position), 0, weights)
    rows = np.flatnonzero(belonging.any(axis=1))
    rows = rows[sample(len(rows), FEWER_DOTS)]
    owner = belonging[rows].argmax(axis=1)
    shared = (belonging[rows] > 0.9 * belonging[rows, owner, None]).sum(axis=1) > 1
    return rows, position[rows, owner], np.where(shared, -1, owner)


def _q_value(lineages: Sequence[Evidence], index: int) -> str:
    least = min(each.q_value[index] for each in lineages)
    text = f"q = {least:.2g}" if least > 1e-300 else "q < 1e-300"
    return text if len(lineages) == 1 else f"least {text}"
