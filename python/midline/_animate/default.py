"""The frames of the default fit: the steps of the start that won."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from midline._animate.story import MOST_ROWS, MOST_VERTICES, Frame, Story, Trace, thinned
from midline._arrays import Floats, Points
from midline._curve import Curve
from midline._errors import InputError
from midline._fit import fit
from midline._progress import Step
from midline._result import Fit
from midline.plot._scene import sample, select

_STAGES = {
    "search": "racing the starts",
    "smoothness": "choosing the smoothness",
    "descent": "final descent",
}


class _Turned(NamedTuple):
    """A step's curve, run from where the finished one starts and in its direction."""

    curve: Curve
    origin: float
    sign: int

    def at(self, position: Floats) -> Floats:
        return self.curve(self.origin * self.curve.length + self.sign * position)

    def line(self) -> Trace:
        position = np.linspace(0, self.curve.length, MOST_VERTICES)
        return Trace(position, self.at(position))

    def feet(self, rows: Points) -> Trace:
        found, length = self.curve.project(rows, missing="partial"), self.curve.length
        position = self.sign * (found.position - self.origin * length)
        return Trace(position % length if self.curve.closed else position, found.projected)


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
    steps = [step for step in steps if step.start == result.start and step.curve.length > 0]
    origin, sign = _bearing(steps[-1].curve, result.curve)
    curves = [_Turned(step.curve, origin, sign) for step in steps]
    shown = select(points, result, sample(len(points), MOST_ROWS))
    rows = points[shown.rows]

    note = f'"{result.start}", the start that won'
    frames = [Frame("start", 0, note, curves[0].line(), curves[0].feet(rows))]
    for index in thinned(len(steps) - 1, iterations):
        frames += _update(steps[index + 1], curves[index], curves[index + 1], rows)
    last = _Turned(result.curve, 0, 1)
    note = f"df {result.df:.1f}, {'converged' if result.converged else 'not converged'}"
    frames.append(Frame("result", steps[-1].iteration, note, last.line(), last.feet(rows)))
    curve = result.curve
    return result, Story(
        shown.points, shown.outlier, len(points), curve.columns, curve.scale, curve.closed, frames
    )


def _bearing(last: Curve, finished: Curve) -> tuple[float, int]:
    """A fit is given its direction only at the end, which would flip every colour."""
    probes = finished(np.array([0, 0.25]) * finished.length)
    first, later = last.project(probes).position / last.length
    if finished.closed:
        return first, 1 if (later - first) % 1 < 0.5 else -1
    return (0, 1) if later > first else (1, -1)


def _update(step: Step, old: _Turned, new: _Turned, rows: Points) -> list[Frame]:
    held, feet, line = old.feet(rows).position, new.feet(rows), new.line()
    # A step also evens out the curve's speed, so equal positions on the two are not the same place.
    # But rows pull at right angles to the old curve, so a new point came from its projection there.
    was = old.feet(line.points).position
    points = np.roll(line.points, -was.argmin(), axis=0) if new.curve.closed else line.points
    smoothed = Trace(np.sort(was), points)
    carried = smoothed.at(held)
    note = _STAGES[step.stage]
    return [
        Frame("smoothing", step.iteration, note, smoothed, carried, old.line().points),
        Frame("projection", step.iteration, note, line, feet),
    ]
