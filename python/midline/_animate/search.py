"""The frames of the default fit's search: the competing starts, their routes, and the choice."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from midline._animate.story import MOST_RIVALS, Contest, Rival, thinned
from midline._animate.turned import turned
from midline._curves.curve import Curve
from midline._curves.progress import Step
from midline._curves.result import Fit
from midline._words import plural

_MOST_ROUNDS = 3
_PROBES = 50


class _Start(NamedTuple):
    """A name is not enough, as the searches for a loop and for an open curve share them."""

    name: str
    closed: bool


def contests(steps: Sequence[Step], result: Fit, iterations: int) -> list[Contest]:
    """The winner is the first rival of each."""
    winner = _Start(result.start, result.curve.closed)
    trails = _trails(steps, winner)
    shown = _varied(trails, winner)
    mixed = len({start.closed for start in shown}) > 1

    def after(updates: int) -> list[Rival]:
        curves = (trails[start][: updates + 1][-1] for start in shown)
        return [
            Rival(
                start.name + " (loop)" * (mixed and start.closed),
                turned(curve, result.curve).line(),
            )
            for start, curve in zip(shown, curves, strict=True)
        ]

    note = (
        plural(len(shown), "start") if len(shown) == len(trails) else f"{len(shown)} of the starts"
    )
    frames = [Contest("starts", note, after(0))]
    longest = max(len(trails[start]) for start in shown) - 1
    for index in thinned(longest, min(iterations, _MOST_ROUNDS)):
        frames.append(
            Contest(
                "search", f"{note}, after up to {plural(index + 1, 'update')}", after(index + 1)
            )
        )
    kind = "loop" if winner.closed else "open curve"
    choice = f'"{result.start}", the best of {plural(len(result.candidates), kind)}'
    return [*frames, Contest("choice", choice, frames[-1].rivals)]


def _trails(steps: Sequence[Step], winner: _Start) -> dict[_Start, list[Curve]]:
    """Each start's curves during the search. The winner's may come from a later, finer one."""
    trails: dict[_Start, list[Curve]] = {}
    later: list[Curve] = []
    for step in steps:
        start = _Start(step.start, step.curve.closed)
        if step.stage == "search":
            trails.setdefault(start, []).append(step.curve)
        elif start == winner:
            later.append(step.curve)
    trails.setdefault(winner, later)
    return trails


def _varied(trails: dict[_Start, list[Curve]], winner: _Start) -> list[_Start]:
    """The winner, and then each time the one that is least like any so far, first and last.

    The best starts mostly reach one route, and some begin as one line. They would hide each other.
    """
    shown = [winner]
    gaps = {start: np.inf for start in trails if start != winner}
    while gaps and len(shown) < MOST_RIVALS:
        latest = trails[shown[-1]]
        for start, gap in gaps.items():
            gaps[start] = min(gap, *(_gap(trails[start][end], latest[end]) for end in (0, -1)))
        shown.append(max(gaps, key=gaps.__getitem__))
        del gaps[shown[-1]]
    return shown


def _gap(one: Curve, other: Curve) -> float:
    """The mean distance from each curve to the other, added up."""
    shares = np.linspace(0, 1, _PROBES)
    pairs = ((one, other), (other, one))
    return sum(float(to.project(of(shares * of.length)).distance.mean()) for of, to in pairs)
