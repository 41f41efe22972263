"""The frames of the default fit: the search, and then the final descent."""

from collections.abc import Callable
from typing import Any

import numpy as np

from midline._animate.search import contests
from midline._animate.story import MOST_ROWS, Frame, Story, Trace, thinned
from midline._animate.turned import Turned, turned
from midline._curves.fit import fit
from midline._curves.progress import Step
from midline._curves.result import Fit
from midline._errors import InputError
from midline._input.arrays import Points
from midline.plot._scene import sample, select


def record(
    points: Points,
    iterations: int,
    progress: Callable[[Step], object] | None = None,
    **options: Any,
) -> tuple[Fit, Story]:
    if progress and not callable(progress):
        raise InputError("in an animation, progress must be a function that takes a Step")
    steps: list[Step] = []

    def watch(step: Step) -> None:
        steps.append(step)
        if progress:
            progress(step)

    result = fit(points, progress=watch, **options)
    steps = [step for step in steps if step.curve.length > 0]
    shown = select(points, result, sample(len(points), MOST_ROWS))
    frames = _descent(steps, result, points[shown.rows], iterations)
    curve = result.curve
    story = Story(
        shown.points, shown.outlier, len(points), curve.columns, curve.scale, curve.closed, frames
    )
    return result, story._replace(contests=contests(steps, result, iterations))


def _descent(steps: list[Step], result: Fit, rows: Points, iterations: int) -> list[Frame]:
    """Iterations are counted as in the summary: from the start of the final descent."""
    descent = [step.curve for step in steps if step.stage == "descent"]
    bearing = turned(descent[-1], result.curve)
    curves = [bearing._replace(curve=curve) for curve in descent]
    note = f'"{result.start}" on all rows, at its final smoothness'
    frames = [Frame("descent", 0, note, curves[0].line(), curves[0].feet(rows))]
    for index in thinned(len(curves) - 1, iterations):
        before, after = result.trace[index : index + 2]
        note = f"the criterion falls by {100 * (1 - after / before) if before else 0:.2g}%"
        frames += _update(index + 1, note, curves[index], curves[index + 1], rows)
    last = Turned(result.curve)
    note = f"df {result.df:.1f}. {result.stop_reason} Trust: {result.trust}."
    return [*frames, Frame("result", result.iterations, note, last.line(), last.feet(rows))]


def _update(iteration: int, note: str, old: Turned, new: Turned, rows: Points) -> list[Frame]:
    held, feet, line = old.feet(rows).position, new.feet(rows), new.line()
    # A step also evens out the curve's speed, so equal positions on the two are not the same place.
    # But rows pull at right angles to the old curve, so a new point came from its projection there.
    was = old.feet(line.points).position
    points = np.roll(line.points, -was.argmin(), axis=0) if new.curve.closed else line.points
    smoothed = Trace(np.sort(was), points)
    carried = smoothed.at(held)
    return [
        Frame("smoothing", iteration, note, smoothed, carried, old.line().points),
        Frame("projection", iteration, note, line, feet),
    ]
