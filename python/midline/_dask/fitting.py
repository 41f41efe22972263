"""The core asks, each chunk answers, and Dask joins the answers in a tree."""

from collections.abc import Callable, Sequence
from functools import partial

import dask
import dask.array as da
import numpy as np

import midline
from midline import _core
from midline._dask.rows import BlockInfo, Lazy, among_all_rows, first_row, joined
from midline._errors import InputError
from midline._input.arrays import Floats, Points, table


def fit(
    x: Lazy,
    weights: Lazy | None,
    starts: Sequence[str | Points],
    options: _core.FitOptions,
    on_step: Callable[[_core.Step], object] | None,
) -> _core.Fit:
    """As `_core.fit`, but without the per-row results."""
    arrays = [x] if weights is None else [x, weights[:, None]]
    ask, weighted = partial(_ask, arrays), weights is not None
    return _core.fit_chunks(len(x), x.shape[1], weighted, ask, starts, options, on_step)


def _ask(arrays: list[Lazy], question: Floats) -> list[Floats]:
    # A node of its own, so that it travels once to each worker, and not once for each chunk.
    shared = dask.delayed(question)
    # Dask fuses a map over blocks with their reading, so a chunk stays where it was read.
    answers = da.map_blocks(
        _answer,
        *arrays,
        question=shared,
        version=midline.__version__,
        chunks=((np.nan,) * arrays[0].numblocks[0], (1,)),
        meta=np.empty((0, 0)),
    )
    return [joined(list(answers.to_delayed().ravel()), _combine, shared).compute().ravel()]


def _answer(
    chunk: Points,
    weights: Floats | None = None,
    *,
    question: Floats,
    version: str,
    block_info: BlockInfo = None,
) -> Floats:
    if version != midline.__version__:
        raise InputError(
            f"a worker has midline {midline.__version__}, and this program has {version}. "
            "Install the same on both"
        )
    with among_all_rows(block_info):
        points = table(chunk, "x").points
    values = None if weights is None else weights.ravel()
    return _core.answer(question, points, values, int(first_row(block_info)))[:, None]


def _combine(question: Floats, *answers: Floats) -> Floats:
    return _core.combine(question, [answer.ravel() for answer in answers])
