"""Other curves over the same rows: from other starts, other penalties and other samples."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path

from midline._checks.bootstrap import Bootstrap
from midline._checks.diagnose import Diagnosis, Refit
from midline._checks.refitting import DEFAULT_LEVEL
from midline._input.arrays import Data, Floats
from midline._words import plural
from midline.plot import _style
from midline.plot._curve import draw_curve, frame
from midline.plot._scene import Scene, in_reach, scene


def starts(
    x: Data,
    diagnosis: Diagnosis,
    *,
    columns: Sequence[str] | None = None,
    show: Sequence[str | int] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the fit, and up to six different curves that other starts reached.

    Args:
        x: The rows that were fitted. At most 10,000 are drawn.
        diagnosis: Their `midline.Diagnosis`.

    The other arguments are as in `midline.plot.curve`.
    """
    if not isinstance(diagnosis, Diagnosis):
        raise TypeError("for the rivals of lineages, pass each of diagnosis.trees to plot.lineages")
    view = scene(x, diagnosis.fit, columns, show)
    ax = _backdrop(view, ax)
    entries = [(_group_label(diagnosis, 0), draw_curve(ax, view)[0][1])]
    for group, color in group_colors(diagnosis).items():
        best = next(refit for refit in diagnosis.starts if refit.group == group)
        stroke = _overlay(ax, view, best, color=color, linewidth=1.3)
        # Rivals may share the fit's path, and differ only in where they begin.
        ax.plot(*view.plane(best.curve([0]))[0], "o", color=color, zorder=3.5)
        entries.append((_group_label(diagnosis, group), stroke))
    return frame(ax, view, entries)


def group_colors(diagnosis: Diagnosis) -> dict[int, str]:
    """The colour of each group that is drawn beside the fit's."""
    groups = dict.fromkeys(refit.group for refit in diagnosis.starts if refit.group != 0)
    return dict(zip(groups, _style.RIVALS, strict=False))


def _group_label(diagnosis: Diagnosis, group: int) -> str:
    count = sum(refit.group == group and refit.name != "fit" for refit in diagnosis.starts)
    name = f"group {group}" if group else "the fit"
    return f"{name} ({plural(count, 'start')})" if count else name


def smoothing(
    x: Data,
    diagnosis: Diagnosis,
    *,
    columns: Sequence[str] | None = None,
    show: Sequence[str | int] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the curve under each penalty that a diagnosis tried.

    The arguments are as in `midline.plot.starts`.
    """
    view = scene(x, diagnosis.fit, columns, show)
    ax = _backdrop(view, ax)
    entries: list[tuple[str, Any]] = []
    for refit, color in zip(diagnosis.smoothing, sweep_colors(diagnosis), strict=True):
        own = refit.name == "fit"
        stroke = _overlay(
            ax, view, refit, color=color, linewidth=1.8 if own else 1.2, zorder=2 + own
        )
        entries.append((f"df {refit.df:.1f}{' (the fit)' * own}", stroke))
    return frame(ax, view, entries)


def sweep_colors(diagnosis: Diagnosis) -> list[Any]:
    ramp = colormaps["plasma"](np.linspace(0.1, 0.85, len(diagnosis.smoothing)))
    pairs = zip(diagnosis.smoothing, ramp, strict=True)
    return [_style.INK if refit.name == "fit" else tuple(color) for refit, color in pairs]


def band(
    x: Data,
    bootstrap: Bootstrap,
    level: float = DEFAULT_LEVEL,
    *,
    columns: Sequence[str] | None = None,
    show: Sequence[str | int] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the curve in its confidence band.

    Args:
        bootstrap: A `midline.Bootstrap`.
        level: The confidence, between 0 and 1.

    The other arguments are as in `midline.plot.starts`.
    """
    tube, view = bootstrap.band(level), scene(x, bootstrap.fit, columns, show)
    ax = _backdrop(view, ax)
    # A ball is an ellipse in the plane, if the columns were standardised or are degrees.
    stretch = view.plane.reach(bootstrap.fit.curve)
    stretch[stretch == 0] = 1
    outlines = _capsules(view.plane(tube.points) / stretch, tube.radius) * stretch
    look: dict[str, Any] = {"facecolor": _style.ACCENT, "alpha": 0.45, "linewidth": 0}
    # As one path, so that its parts are no darker where they overlap.
    ax.add_artist(PathPatch(Path.make_compound_path_from_polys(outlines), zorder=1.5, **look))
    ax.update_datalim(outlines.reshape(-1, 2))  # add_patch would find this a segment at a time
    (stroke,) = ax.plot(*view.line.T, color=_style.INK, linewidth=0.7)
    return frame(ax, view, [("curve", stroke), (f"{100 * level:g}% band", Patch(**look))])


def _capsules(centres: Floats, radii: Floats) -> Floats:
    """An anticlockwise outline round each pair of neighbouring discs."""
    dx, dy = np.diff(centres, axis=0).T
    angle = np.arctan2(dy, dx)[:, None] + np.linspace(-np.pi / 2, np.pi / 2, 7)
    cap = np.stack([np.cos(angle), np.sin(angle)], axis=-1)
    ahead = centres[1:, None] + radii[1:, None, None] * cap
    behind = centres[:-1, None] - radii[:-1, None, None] * cap
    return np.concatenate([ahead, behind], axis=1)


def _overlay(ax: Axes, view: Scene, refit: Refit, **look: Any) -> Line2D:
    """A curve that runs far off leaves the picture, and does not shrink the rows to a speck."""
    line = view.plane(refit.curve.vertices)
    stroke = Line2D(line[:, 0], line[:, 1], **look)
    ax.add_artist(stroke)
    ax.update_datalim(line[in_reach(line, np.vstack([view.xy[view.near], view.line]))])
    return stroke


def _backdrop(view: Scene, ax: Axes | None) -> Axes:
    ax = ax or _style.new_axes()
    _style.dots(ax, view.xy[view.near], len(view.xy), color=_style.FAINT)
    return ax
