"""What an animation shows, whichever algorithm it came from."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from midline._input.arrays import Floats, Names

Phase: TypeAlias = Literal["start", "descent", "smoothing", "approximation", "projection", "result"]

# Every row has a projection line, and more of those are a grey wash.
MOST_ROWS = 600
MOST_VERTICES = 1_000
MOST_RIVALS = 6


class Trace(NamedTuple):
    """Points on a curve, and the position of each."""

    position: Floats
    points: Floats

    def at(self, position: Floats) -> "Trace":
        """The points between these, whose positions must ascend."""
        columns = [np.interp(position, self.position, column) for column in self.points.T]
        return Trace(position, np.column_stack(columns))


class Frame(NamedTuple):
    """One picture.

    Attributes:
        note: A line of detail below the title.
        line: The curve.
        feet: Where on it each drawn row is held.
        before: The curve that it replaces.
    """

    phase: Phase
    iteration: int
    note: str
    line: Trace
    feet: Trace
    before: Floats | None = None


class Rival(NamedTuple):
    """A start, or the curve that it has grown into."""

    name: str
    line: Trace


class Contest(NamedTuple):
    """One picture of several curves, before the rows have positions. The first curve wins."""

    phase: Literal["starts", "search", "choice"]
    note: str
    rivals: list[Rival]


class Story(NamedTuple):
    """The drawn rows, out of `total`, and the pictures: first the contests, and then the frames.

    `scale` is what each column is divided by.
    """

    points: Floats
    outlier: NDArray[np.bool_]
    total: int
    names: Names | None
    scale: Floats
    closed: bool
    frames: list[Frame]
    contests: Sequence[Contest] = ()

    def lines(self) -> list[Trace]:
        """Every curve that is drawn."""
        rivals = [rival.line for contest in self.contests for rival in contest.rivals]
        return [*rivals, *(frame.line for frame in self.frames)]


def thinned(count: int, most: int) -> list[int]:
    """At most `most` indices, with the last. They are densest early, where a fit moves most."""
    if count <= most:
        return list(range(count))
    if most == 1:
        return [count - 1]
    skipped = np.rint(np.geomspace(1, count - most + 1, most)).astype(int) - 1
    return [index + int(gap) for index, gap in enumerate(skipped)]
