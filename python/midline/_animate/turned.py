"""Curves of a fit's steps, run the way that the finished one runs."""

from typing import NamedTuple

import numpy as np

from midline._animate.story import MOST_VERTICES, Trace
from midline._curves.curve import Curve
from midline._input.arrays import Floats, Points


class Turned(NamedTuple):
    """A curve, run from `origin`, a share of its length, in the direction of `sign`."""

    curve: Curve
    origin: float = 0
    sign: int = 1

    def at(self, position: Floats) -> Floats:
        return self.curve(self.origin * self.curve.length + self.sign * position)

    def line(self) -> Trace:
        position = np.linspace(0, self.curve.length, MOST_VERTICES)
        return Trace(position, self.at(position))

    def feet(self, rows: Points) -> Trace:
        found, length = self.curve.project(rows, missing="partial"), self.curve.length
        position = self.sign * (found.position - self.origin * length)
        return Trace(position % length if self.curve.closed else position, found.projected)


def turned(curve: Curve, finished: Curve) -> Turned:
    """A fit is given its direction only at the end, which would flip every colour."""
    probes = finished(
        np.array([0, 0.25 if curve.closed or finished.closed else 1]) * finished.length
    )
    first, later = curve.project(probes).position / curve.length
    if curve.closed:
        return Turned(curve, first, 1 if (later - first) % 1 < 0.5 else -1)
    return Turned(curve) if later >= first else Turned(curve, 1, -1)
