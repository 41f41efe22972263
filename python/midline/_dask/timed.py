"""Times on Dask: the core fits an excerpt, and places each chunk among the rest of its passes."""

from collections.abc import Callable, Sequence
from typing import Any

import dask
import dask.array as da
import numpy as np
from numpy.typing import NDArray

from midline import _core
from midline._dask import excerpt as _excerpt
from midline._dask.excerpt import Excerpt
from midline._dask.passes import passes_in
from midline._dask.projection import Curve, Results, packed, unpacked
from midline._dask.rows import BlockInfo, Lazy, first_row
from midline._dask.times import LazyTiming
from midline._errors import naming
from midline._input.arrays import Floats, Names, Points, table
from midline._input.options import Missing
from midline._input.times import Timing

_MOST_ROOTS = 1000


def fit_in_time(
    x: Lazy,
    weights: Lazy | None,
    timing: LazyTiming,
    starts: Sequence[str | Points],
    options: _core.FitOptions,
    on_step: Callable[[_core.Step], object] | None,
) -> tuple[_core.Fit, NDArray[np.intp]]:
    """The fit of an excerpt, and the numbers of its rows among all."""
    given = options.root
    roots = given[:: len(given) // _MOST_ROOTS + 1]
    rows = _excerpt.to_fit(x, weights, timing, roots, options.seed)
    whole = len(rows.source) == len(x)
    options.root = np.searchsorted(rows.source, given if whole else roots).tolist()
    try:
        with rows.among_all_rows():
            ticks, codes = Timing.of(rows.time, rows.passes, len(rows.source))
            per_row = (None if whole and weights is None else rows.weights, ticks, codes)
            return _core.fit(rows.points, per_row, starts, options, on_step), rows.source
    finally:
        options.root = given


def project_in_time(
    curve: Curve, x: Lazy, columns: Names | None, missing: Missing, timing: LazyTiming
) -> Results:
    # Drawn now. As part of the graph, it would hold every chunk in memory until all were read.
    others = _excerpt.across_chunks(x, timing)
    results = da.map_blocks(
        _project,
        x,
        *(each[:, None] for each in timing if each is not None),
        curve=dask.delayed(curve),
        others=dask.delayed(_Shared(others)),
        columns=columns,
        missing=missing,
        chunks=(x.chunks[0], (4,)),
        meta=np.empty((0, 0)),
    )
    return unpacked(results)


class _Shared:
    """An excerpt with the rows of each pass, as one node that travels once to each worker."""

    def __init__(self, rows: Excerpt) -> None:
        self._rows = rows
        self._of_pass = dict(passes_in(rows.time, rows.passes))

    def around(self, chunk: Excerpt, first: int) -> tuple[Excerpt, slice]:
        """The chunk among the other rows of its passes, and where it lies there."""
        wanted = np.zeros(len(self._rows.source), bool)
        for label, _ in passes_in(chunk.time, chunk.passes):
            wanted[self._of_pass.get(label, [])] = True
        source, size = self._rows.source, len(chunk.source)
        before = self._rows.only(wanted & (source < first))
        after = self._rows.only(wanted & (source >= first + size))
        start = len(before.source)
        return Excerpt.of([before, chunk, after]), slice(start, start + size)


def _project(
    chunk: Points,
    time: NDArray[Any],
    passes: NDArray[Any] | None = None,
    *,
    curve: Curve,
    others: _Shared,
    columns: Names | None,
    missing: Missing,
    block_info: BlockInfo = None,
) -> Floats:
    first, size = int(first_row(block_info)), len(chunk)
    labels = None if passes is None else passes.ravel()
    points = table(chunk, "y").points
    own = Excerpt(first + np.arange(size), points, np.ones(size), time.ravel(), labels)
    rows, within = others.around(own, first)
    with naming(columns), rows.among_all_rows():
        placed = curve.project(
            rows.points, time=rows.time, passes=rows.passes, missing=missing, threads=1
        )
    return packed(placed)[within]
