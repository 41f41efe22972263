"""The picture of `plot_iterations`."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps, pyplot
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator

from midline._input.arrays import Floats, Names, Points
from midline.plot import _style

_MOST_DOTS = 30_000


def draw_iterations(points: Points, curves: Sequence[Floats], names: Names | None) -> None:
    """The rows and each iteration's curve, in the first two columns."""
    ax = _style.new_axes()
    rows = np.random.default_rng(0).permutation(len(points))[:_MOST_DOTS]
    _style.dots(ax, _plane(points[rows]), len(rows), color=_style.FAINT)
    colors = pyplot.cm.ScalarMappable(Normalize(0, max(len(curves) - 1, 1)), colormaps["viridis_r"])
    for curve, color in zip(curves, colors.to_rgba(np.arange(len(curves))), strict=True):
        ax.plot(*_plane(curve).T, color=color, linewidth=1.6)
    pyplot.colorbar(colors, ax=ax, label="iteration", ticks=MaxNLocator(integer=True))
    labels = names or [f"column {index}" for index in range(points.shape[1])]
    _style.label_axes(ax, labels[0], labels[1] if len(labels) > 1 else "")
    ax.set_aspect("equal", adjustable="datalim")


def _plane(points: Points) -> Floats:
    plane = np.zeros((len(points), 2))
    plane[:, : min(points.shape[1], 2)] = points[:, :2]
    return plane
