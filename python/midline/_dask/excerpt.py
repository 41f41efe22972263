"""A bounded number of rows from end to end of the passes, in memory."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import dask
import numpy as np
from numpy.typing import NDArray

from midline._dask.passes import Census, census, passes_in
from midline._dask.rows import Lazy, blocks_of
from midline._dask.times import LazyTiming
from midline._errors import InputError
from midline._input.arrays import Floats, Points, table
from midline._input.clusters import Label

# The rows that the passes share by their sizes. Wide rows get fewer, down to a tenth.
_ROWS = 200_000
_CELLS = 2**24
# A short pass keeps this many all the same, to show its bends. That may double the excerpt.
_ROWS_OF_A_PASS = 200
# Rows that were simulated by default_rng(seed) must not be drawn by the very same numbers.
_STREAM = 0x6D69646C


class Excerpt(NamedTuple):
    """Rows in their own order. `source` numbers them among all, and `weights` stand for all."""

    source: NDArray[np.intp]
    points: Points
    weights: Floats
    time: NDArray[Any]
    passes: NDArray[Any] | None

    def only(self, rows: Any) -> "Excerpt":
        return Excerpt._make(None if each is None else each[rows] for each in self)

    @classmethod
    def of(cls, parts: Sequence["Excerpt"]) -> "Excerpt":
        # An empty chunk may have another type, which would change that of the others.
        filled = [part for part in parts if len(part.source)] or parts[:1]
        columns = zip(*filled, strict=True)
        return cls._make(None if each[0] is None else np.concatenate(each) for each in columns)

    @contextmanager
    def among_all_rows(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if error.row is not None:
                error.row = int(self.source[error.row])
            raise


@dataclass(frozen=True)
class _Plan:
    """Each row's chance of being drawn, by its pass or for want of one, and those that must be."""

    chances: dict[Label | None, float]
    untimed: float
    certain: NDArray[np.intp]
    share_of_passes: float = 1
    seed: int = 0


def to_fit(
    x: Lazy, weights: Lazy | None, timing: LazyTiming, roots: Sequence[int], seed: int
) -> Excerpt:
    """All the rows if they are few. Of very many passes, it takes some at an even stride."""
    passes, budget = census(timing, weights), _budget(x)
    chances = _chances(passes, budget)
    stride = int(_expected(passes, chances) // (2 * budget)) + 1
    kept = sorted(passes, key=lambda label: passes[label].earliest[1])[::stride]
    share = sum(passes[k].rows for k in kept) / sum(p.rows for p in passes.values()) if kept else 1
    certain = _ends({label: passes[label] for label in kept}, roots)
    untimed = budget / max(len(x), budget)
    plan = _Plan({label: chances[label] for label in kept}, untimed, certain, share, seed)
    return _draw(x, weights, timing, plan)


def across_chunks(x: Lazy, timing: LazyTiming) -> Excerpt:
    """Of the passes that no one chunk holds, so that each chunk can see them whole."""
    passes = {label: each for label, each in census(timing).items() if each.chunks > 1}
    chances = _chances(passes, _budget(x))
    if _expected(passes, chances) > 2 * _budget(x):
        raise InputError(
            f"has {len(passes):,} passes that each lie in several chunks, which is too many to "
            "follow. Sort the rows by their pass first.",
            option="passes",
        )
    return _draw(x, None, timing, _Plan(chances, 0, _ends(passes)))


def _budget(x: Lazy) -> int:
    return int(np.clip(_CELLS // max(x.shape[1], 1), _ROWS // 10, _ROWS))


def _chances(passes: Census, budget: int) -> dict[Label | None, float]:
    rows = sum(each.rows for each in passes.values())
    return {
        label: min(1, max(budget / rows, _ROWS_OF_A_PASS / each.rows))
        for label, each in passes.items()
    }


def _expected(passes: Census, chances: dict[Label | None, float]) -> float:
    return sum(each.rows * chances[label] for label, each in passes.items())


def _ends(passes: Census, more: Sequence[int] = ()) -> NDArray[np.intp]:
    ends = [row for each in passes.values() for _, row in (each.earliest, each.latest)]
    return np.array([*ends, *more], np.intp)


def _draw(x: Lazy, weights: Lazy | None, timing: LazyTiming, plan: _Plan) -> Excerpt:
    shared = dask.delayed(plan, traverse=False)
    parts = [dask.delayed(_drawn)(shared, *block) for block in blocks_of(x, weights, *timing)]
    return Excerpt.of(dask.compute(*parts))


def _drawn(
    plan: _Plan,
    first: int,
    chunk: Points,
    weights: Floats | None,
    time: NDArray[Any],
    passes: NDArray[Any] | None,
) -> Excerpt:
    source = first + np.arange(len(chunk))
    weights = np.ones(len(chunk)) if weights is None else weights
    chance, share = np.full(len(chunk), float(plan.untimed)), np.ones(len(chunk))
    for label, rows in passes_in(time, passes, weights):
        chance[rows], share[rows] = plan.chances.get(label, 0), plan.share_of_passes
    # One stream for all the rows, so that the chunks make no difference to the draw.
    stream = np.random.PCG64([plan.seed, _STREAM]).advance(first)
    drawn = np.random.Generator(stream).random(len(chunk)) < chance
    stands_for = 1 / np.where(drawn, chance * share, 1)
    all_rows = Excerpt(source, table(chunk, "x").points, weights * stands_for, time, passes)
    drawn |= np.isin(source, plan.certain)
    if plan.untimed:  # a fit, which must refuse a bad row whether or not it is drawn
        drawn[_suspects(all_rows)] = True
    return all_rows.only(drawn)


def _suspects(rows: Excerpt) -> list[int]:
    """The first row with each kind of value that the core may refuse, for it to judge."""
    present = rows.weights != 0
    faults = [
        np.isnan(rows.points).any(axis=1) & present,
        np.isinf(rows.points).any(axis=1) & present,
        ~np.isfinite(rows.weights) | (rows.weights < 0),
        np.isinf(rows.time),
    ]
    return [int(fault.argmax()) for fault in faults if fault.any()]
