"""The frames of Hastie and Stuetzle's algorithm."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from midline._animate.story import MOST_ROWS, MOST_VERTICES, Frame, Story, Trace, thinned
from midline._input.arrays import Floats, Names, Points
from midline.classic import Fit, Step, principal_curve
from midline.plot._scene import sample


def record(
    points: Points,
    iterations: int,
    names: Names | None = None,
    callback: Callable[[Step], object] | None = None,
    **options: Any,
) -> tuple[Fit, Story]:
    rows = sample(len(points), MOST_ROWS)
    history: list[list[Frame]] = []

    def watch(step: Step) -> None:
        history.append(_frames(step, rows, history[-1][-1].line.points if history else None))
        # The count is not known beforehand, so a long run is thinned as it goes.
        if len(history) > 4 * iterations:
            del history[iterations + 1 : -1 : 2]
        if callback is not None:
            callback(step)

    # Named columns let a start be matched to them, and the result predict by name.
    named = points if names is None else np.rec.fromarrays(list(points.T), _fields(names))
    result = principal_curve(named, callback=watch, **options)
    (start,), *updates = history
    frames = [start, *(frame for k in thinned(len(updates), iterations) for frame in updates[k])]
    note = f"{frames[-1].note}, {'converged' if result.converged else 'not converged'}"
    frames.append(frames[-1]._replace(phase="result", note=note))
    closed = options.get("smoother") == "periodic_lowess"
    drawn, scale = points[rows].astype(np.float64), np.ones(points.shape[1])
    return result, Story(
        drawn, np.zeros(len(rows), bool), len(points), names, scale, closed, frames
    )


def _fields(names: Names) -> list[tuple[str, type]]:
    return [(name, float) for name in names]


def _frames(step: Step, rows: NDArray[np.intp], before: Floats | None) -> list[Frame]:
    found, number = step.projection, step.iteration
    along = found.ord[_evenly(len(found.ord))]
    projection = Frame(
        "projection" if number else "start",
        number,
        f"squared distances sum to {found.dist:.5g}",
        Trace(found.lambda_[along], found.s[along]),
        Trace(found.lambda_[rows], found.s[rows]),
    )
    if step.previous_lambda is None or step.smoothed is None:
        return [projection]

    held, ascending = step.previous_lambda[rows], np.sort(step.previous_lambda)
    kept = _evenly(len(ascending))
    line = Trace(ascending[kept], step.smoothed[kept])
    feet = Trace(held, step.smoothed[np.searchsorted(ascending, held)])
    frames = [Frame("smoothing", number, "each column against position", line, feet, before)]
    if (vertices := step.approximation) is not None:
        grid = np.linspace(ascending[0], ascending[-1], len(vertices))
        feet = Trace(grid, vertices).at(held)
        kept, note = _evenly(len(grid)), f"{len(grid):,} vertices"
        reduced = Trace(grid[kept], vertices[kept])
        frames.append(Frame("approximation", number, note, reduced, feet, line.points))
    return [*frames, projection]


def _evenly(count: int) -> NDArray[np.intp]:
    return np.linspace(0, count - 1, min(count, MOST_VERTICES)).round().astype(np.intp)
