"""One quantity against another: along the curve, the sweep or the descent."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from midline._checks.bootstrap import Bootstrap
from midline._checks.diagnose import Diagnosis
from midline._checks.refitting import DEFAULT_LEVEL
from midline._checks.tree_bootstrap import TreeBootstrap
from midline._curves.curve import Projection, matched
from midline._curves.result import Fit
from midline._input.arrays import Data, Floats, column_names
from midline._words import plural
from midline.plot import _style
from midline.plot._curve import draw_outliers
from midline.plot._plane import column_index
from midline.plot._rivals import sweep_colors
from midline.plot._scene import FEWER_DOTS, in_reach, require_rows, sample

_MOST_INTERVALS = 2_000
_STEPS = 1_000


def trace(fit: Fit, *, ax: Axes | None = None) -> Axes:
    """Draw the criterion at each iteration of the final descent.

    Args:
        fit: A `midline.Fit`.
        ax: The Axes to draw on. A new figure by default.
    """
    ax = ax or _style.new_axes()
    ax.plot(fit.trace, color=_style.ACCENT, marker="o", markersize=3.5)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.ticklabel_format(axis="y", useOffset=False)
    _style.label_axes(ax, "iteration", "criterion Q")
    return ax


def sweep(diagnosis: Diagnosis, *, ax: Axes | None = None) -> Axes:
    """Draw the score against the degrees of freedom, for each penalty that a diagnosis tried.

    Args:
        diagnosis: A `midline.Diagnosis`.
        ax: The Axes to draw on. A new figure by default.
    """
    ax = ax or _style.new_axes()
    df, score = np.array([(refit.df, refit.score) for refit in diagnosis.smoothing]).T
    ax.plot(df, score, color=_style.FAINT, zorder=1)
    ax.scatter(df, score, c=sweep_colors(diagnosis))
    for refit in diagnosis.smoothing:
        if refit.name == "fit":
            place = (refit.df, refit.score)
            ax.annotate("the fit", place, (0, 9), textcoords="offset points", ha="center")
    ax.margins(0.08)
    _style.label_axes(ax, "degrees of freedom", "score (lower is better)")
    return ax


def residuals(fit: Projection, *, ax: Axes | None = None) -> Axes:
    """Draw distance against position for up to 10,000 rows, and the cutoff for outliers.

    Args:
        fit: A `midline.Fit` or `midline.Projection`.
        ax: The Axes to draw on. A new figure by default.
    """
    ax = ax or _style.new_axes()
    rows = sample(len(fit.position), FEWER_DOTS)
    rows = rows[~np.isnan(fit.position[rows])]
    xy, outlier = np.c_[fit.position[rows], fit.distance[rows]], fit.outlier[rows]
    cutoff = np.array(fit.curve._core.cutoff)
    line = np.c_[np.linspace(0, fit.curve.length, len(cutoff)), cutoff]
    entries = [("rows", _style.dots(ax, xy[~outlier], len(xy), color=_style.ACCENT))]
    if len(line):
        entries.append(("cutoff", ax.plot(*line.T, "--", color=_style.INK, linewidth=1)[0]))
    if outlier.any():
        near = in_reach(xy[outlier], np.vstack([xy[~outlier], line, [[0, 0]]]))
        entries.append(draw_outliers(ax, xy[outlier], near))
    ax.set_ylim(bottom=0)
    _style.legend(ax, entries, _style.sampled(len(rows), len(fit.position)))
    _style.label_axes(ax, "position", "distance")
    return ax


def coordinate(
    x: Data,
    fit: Fit,
    column: str | int,
    *,
    columns: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw one column against position, for the curve and up to 10,000 rows.

    Args:
        x: The rows that were fitted.
        fit: Their `midline.Fit`.
        column: The column's name or index.
        columns: Names for an array's columns, in place of the curve's.
        ax: The Axes to draw on. A new figure by default.
    """
    points, names = matched(x, "x", fit.curve)
    if columns is not None:
        names = column_names(columns, fit.curve.dimensions)
    index = column_index(column, names, fit.curve.dimensions)
    require_rows(points, fit)
    rows = sample(len(points), FEWER_DOTS)
    xy = np.c_[fit.position[rows], points[rows, index]]
    known = ~np.isnan(xy).any(axis=1)
    xy, outlier = xy[known], fit.outlier[rows][known]
    along = np.linspace(0, fit.curve.length, _STEPS)
    line: Floats = np.c_[along, fit.curve(along)[:, index]]

    ax = ax or _style.new_axes()
    near = in_reach(xy, np.vstack([xy[~outlier], line]))
    _style.dots(ax, xy[near], 4 * len(xy), color=_style.ACCENT)
    ax.plot(*line.T, color=_style.INK, linewidth=1.5)
    _style.label_axes(ax, "position", names[index] if names else f"column {index}")
    return ax


def intervals(
    bootstrap: Bootstrap | TreeBootstrap, level: float = DEFAULT_LEVEL, *, ax: Axes | None = None
) -> Axes:
    """Draw how far the intervals of up to 2,000 rows reach either side of their positions.

    Args:
        bootstrap: What `midline.bootstrap` returned, for a curve or for lineages.
        level: The confidence, between 0 and 1.
        ax: The Axes to draw on. A new figure by default.
    """
    fit = bootstrap.fit
    position = fit.position if isinstance(fit, Fit) else fit.mean_position
    rows = sample(len(position), _MOST_INTERVALS)
    if isinstance(bootstrap, Bootstrap):
        bounds = bootstrap._of_rows(level, rows)
    else:
        bounds = bootstrap.interval(level, bootstrap._points[rows])
    ax = ax or _style.new_axes()
    alpha = float(np.clip(15 / np.sqrt(len(rows)), 0.3, 0.9))
    bars = _style.bars(ax, position[rows], bounds, color=_style.ACCENT, linewidth=0.8, alpha=alpha)
    ax.axhline(0, color=_style.INK, linewidth=0.7)
    label = f"{100 * level:g}% intervals of {plural(len(rows), 'row')}"
    _style.legend(ax, [(label, bars)])
    _style.label_axes(ax, "position", "interval minus position")
    return ax
