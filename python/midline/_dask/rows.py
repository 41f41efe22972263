"""Users' Dask arrays and data frames, as matrices whose chunks hold whole rows."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import dask
import dask.array as da
import numpy as np
from numpy.typing import NDArray

from midline._errors import InputError
from midline._input.arrays import (
    Names,
    Points,
    column_names,
    floats,
    is_dask,
    labels_of,
    require_columns,
    table,
    vector,
)

Lazy: TypeAlias = Any  # a dask.array.Array
BlockInfo: TypeAlias = Any

_LARGEST_JOINED = 2**28  # bytes
_FAN_IN = 8


def chunked(x: Any, what: str, wanted: Names | None = None) -> tuple[Lazy, Names | None]:
    """As `table`, and without reading a row, unless the number of columns is unknown."""
    names = None
    if (labels := labels_of(x)) is not None:
        x, names = _from_frame(x, labels, what, wanted)
    if not isinstance(x, da.Array) or x.ndim != 2:
        raise InputError(
            f"{what} must be a Dask array or data frame with a row for each point and a column "
            "for each coordinate"
        )
    table(np.empty((0, 1), x.dtype), what)  # refuses text and dates
    if math.isnan(x.shape[1]):
        x = sized(x)
    if x.numblocks[1] > 1:
        large = max(x.chunks[0]) * x.shape[1] * x.itemsize > _LARGEST_JOINED
        x = x.rechunk({0: "auto", 1: -1} if large else {1: -1})
    return x, names


def sized(x: Lazy) -> Lazy:
    """`x` with known chunk sizes. Finding them takes one read."""
    return x.copy().compute_chunk_sizes() if math.isnan(x.size) else x


def row_weights(weights: Any, x: Lazy) -> Lazy | None:
    """The weights, in the chunks of the rows."""
    if weights is None:
        return None
    if not is_dask(weights):
        return spread(vector(weights, "weights", len(x), "rows").copy(), x)
    return alongside(weights, x, "weights").map_blocks(floats, "weights", meta=np.empty(0))


def spread(values: Any, x: Lazy) -> Lazy:
    """A NumPy array with a value for each row, in the chunks of the rows."""
    # Persisted, so that they are sent to a cluster once, and not in every pass.
    return da.from_array(values, chunks=x.chunks[:1]).persist()


def alongside(values: Any, x: Lazy, what: str) -> Lazy:
    """A Dask array or series with a value for each row, in the chunks of the rows."""
    values = sized(values if isinstance(values, da.Array) else values.to_dask_array())
    if values.shape != (len(x),):
        raise InputError(
            f"must have one value for each of the {len(x)} rows, not shape {values.shape}",
            option=what,
        )
    return values.rechunk(x.chunks[:1])


def blocks_of(leading: Lazy, *others: Lazy | None) -> Iterator[tuple[Any, ...]]:
    """For each chunk, its first row and then its delayed part of each array, or None."""
    firsts = np.cumsum((0, *leading.chunks[0][:-1])).tolist()
    parts = (
        [None] * len(firsts) if each is None else each.to_delayed().ravel()
        for each in (leading, *others)
    )
    return zip(firsts, *parts, strict=True)


def joined(level: list[Any], join: Callable[..., Any], *leading: Any) -> Any:
    """Delayed values, joined in a tree."""
    # The tree's shape depends on the number of chunks alone, so no scheduler changes a bit.
    while len(level) > 1:
        runs = (level[start : start + _FAN_IN] for start in range(0, len(level), _FAN_IN))
        level = [dask.delayed(join)(*leading, *run) for run in runs]
    return level[0]


def take(x: Lazy, rows: NDArray[np.intp]) -> Points:
    """Those rows, in memory."""
    ascending, back = np.unique(rows, return_inverse=True)
    return table(x[ascending].compute()[back], "x").points


def first_row(block_info: BlockInfo) -> float:
    """The number of rows before a chunk, or NaN if that is unknown."""
    return float(block_info[0]["array-location"][0][0])


@contextmanager
def among_all_rows(block_info: BlockInfo) -> Iterator[None]:
    """Counts an error's row from the start of the array, and not of its chunk."""
    try:
        yield
    except InputError as error:
        if error.row is None:
            raise
        if math.isnan(first := first_row(block_info)):
            error.cause += (
                f" (the row is counted within chunk {block_info[0]['chunk-location'][0]})"
            )
        else:
            error.row += int(first)
        raise


def _from_frame(
    frame: Any, labels: list[Any], what: str, wanted: Names | None
) -> tuple[Lazy, Names | None]:
    names = None
    if all(isinstance(label, str) for label in labels):
        names = column_names(labels, len(labels)) if wanted is None else wanted
        require_columns(labels, names, what)
        labels = list(names)
    for index, label in enumerate(labels):
        if (kind := frame.dtypes[label]).kind not in "biuf":
            name = names[index] if names else None
            raise InputError(f"a coordinate must be a real number, not {kind}", None, index, name)
    return frame[labels].astype(np.float64).to_dask_array(), names
