"""A census of the passes, from the times and labels alone."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import dask
import numpy as np
from numpy.typing import NDArray

from midline._dask.rows import Lazy, blocks_of, joined
from midline._dask.times import LazyTiming
from midline._input.arrays import Floats
from midline._input.clusters import Label, as_label
from midline._input.times import Timing


class Pass(NamedTuple):
    """`earliest` and `latest` are a time and its row."""

    rows: int
    chunks: int
    earliest: tuple[Any, int]
    latest: tuple[Any, int]


Census: TypeAlias = dict[Label | None, Pass]


def census(timing: LazyTiming, weights: Lazy | None = None) -> Census:
    counts = [dask.delayed(_count)(*block) for block in blocks_of(*timing, weights)]
    found: Census = joined(counts, _merge).compute()
    return found


def passes_in(
    time: NDArray[Any], passes: NDArray[Any] | None, weights: Floats | None = None
) -> Iterator[tuple[Label | None, NDArray[np.intp]]]:
    """Each pass of a chunk, with those of its rows that have a time and a weight."""
    ticks, codes = Timing.of(time, passes, len(time))
    codes = np.zeros(len(time), np.int32) if codes is None else codes
    timed = ~np.isnan(np.asarray(ticks)) & (codes >= 0)
    rows = np.flatnonzero(timed if weights is None else timed & (weights != 0))
    rows = rows[np.argsort(codes[rows], kind="stable")]
    for own in np.split(rows, np.flatnonzero(np.diff(codes[rows])) + 1):
        if len(own):
            yield None if passes is None else as_label(passes[own[0]]), own


def _count(
    first: int, time: NDArray[Any], passes: NDArray[Any] | None, weights: Floats | None
) -> Census:
    found = {}
    for label, rows in passes_in(time, passes, weights):
        backwards = rows[::-1]  # so that a tie goes to the last row, as it does between chunks
        ends = rows[time[rows].argmin()], backwards[time[backwards].argmax()]
        earliest, latest = ((time[row], first + int(row)) for row in ends)
        found[label] = Pass(len(rows), 1, earliest, latest)
    return found


def _merge(*parts: Census) -> Census:
    whole: Census = {}
    for part in parts:
        for label, new in part.items():
            old = whole.get(label, new._replace(rows=0, chunks=0))
            whole[label] = Pass(
                old.rows + new.rows,
                old.chunks + new.chunks,
                min(old.earliest, new.earliest),
                max(old.latest, new.latest),
            )
    return whole
