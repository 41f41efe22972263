"""A table that stays on disk, and is read a chunk at a time: Parquet, .npy or Zarr."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

import dask.array as da
import numpy as np
import pyarrow as pa
import zarr
from numpy.typing import NDArray
from pyarrow import parquet

from midline._errors import InputError
from midline._input.arrays import Points
from midline._storage.files import is_stream
from midline.tables.engine import CONVERT, Engine, first_line, interruptible, open_engine
from midline.tables.parquet import read_parquet
from midline.tables.table import Column, Table, quote
from midline.tables.typed import is_npy, is_parquet, native_type, open_npy, read_array

_CHUNK_CELLS = 2**23
_HEAD_CELLS = 2**18

# Given columns, the first row and the one past the last. It runs on Dask's workers.
_Reader = Callable[[Sequence[int], int, int], Points]


@dataclass(eq=False, kw_only=True)
class ChunkedTable(Table):
    """Its columns' `values` are those of the first rows only.

    Attributes:
        read: Reads one chunk.
        bounds: The first row of each chunk, then the number of rows.
    """

    read: _Reader
    bounds: list[int]

    def matrix(self, columns: Sequence[Column]) -> Points:
        """A Dask array."""
        read = partial(self.read, [column.index for column in columns])
        lazy = da.map_blocks(
            partial(_block, read, self.source),
            chunks=(tuple(np.diff(self.bounds).tolist()), (len(columns),)),
            meta=np.empty((0, 0)),
        )
        return cast(Points, lazy)

    def holding(self, column: Column, value: str) -> list[int]:
        tests: list[tuple[str, object]] = [("coalesce(cell::VARCHAR, '') = ?", value)]
        if column.numeric:
            with suppress(ValueError):
                tests.append(("cell::DOUBLE = ?", float(value)))
        cells = f"SELECT row_number() OVER () - 1 AS n, {column.sql} AS cell FROM {self.relation}"
        for test, wanted in tests:
            query = f"SELECT n FROM ({cells}) WHERE {test}"
            if rows := self.engine.db.execute(query, [wanted]).fetchall():
                return [row for (row,) in rows]
        return []


@contextmanager
def read_chunked(path: Path, threads: int | None = None) -> Iterator[ChunkedTable]:
    """As `read_table`, for a file of any size. Workers open it by its absolute path."""
    source = str(path)
    if source == "-" or (is_stream(path) and not path.is_dir()):
        raise InputError(
            "a table that is read in chunks must be a file, not a pipe. Save it first."
        )
    with open_engine(threads) as engine, interruptible(engine):
        try:
            if path.is_dir() or is_npy(path):
                table = _array_table(engine, path.resolve(), source)
            elif is_parquet(path):
                table = _parquet_table(engine, path.resolve(), source)
            else:
                raise InputError(f"{source} cannot be read in chunks. {CONVERT}")
        except OSError as error:
            raise InputError(f"cannot read {source}: {error.strerror or error}.") from error
        if table.rows == 0:
            raise InputError(f"{source} has no rows.")
        engine.check_shape(source, table.rows, len(table.columns))
        yield table


def _extended(head: Table, read: _Reader, bounds: list[int], **changes: Any) -> ChunkedTable:
    known = {field.name: getattr(head, field.name) for field in fields(head)}
    known.update(changes, rows=bounds[-1], read=read, bounds=bounds)
    return ChunkedTable(**known)


def _block(read: Callable[[int, int], Points], source: str, block_info: Any = None) -> Points:
    try:
        return read(*block_info[None]["array-location"][0])
    except FileNotFoundError as error:
        raise InputError(
            f"a worker cannot find {source}. Every worker must see it under the same absolute path"
        ) from error
    except (OSError, RuntimeError, pa.ArrowException) as error:
        raise InputError(f"part of the file cannot be read ({first_line(error)})") from error


def _parquet_table(engine: Engine, path: Path, source: str) -> ChunkedTable:
    head = read_parquet(engine, path, source, _HEAD_CELLS)
    bounds = [0]
    for end in _group_bounds(parquet.read_metadata(path)):
        if (end - bounds[-1]) * len(head.columns) >= _CHUNK_CELLS or end == head.rows > bounds[-1]:
            bounds.append(end)
    return _extended(head, partial(_read_groups, path), bounds)


def _group_bounds(metadata: Any) -> list[int]:
    sizes = [metadata.row_group(index).num_rows for index in range(metadata.num_row_groups)]
    return [0, *np.cumsum(sizes, dtype=int).tolist()]


def _read_groups(path: Path, columns: Sequence[int], start: int, stop: int) -> Points:
    with parquet.ParquetFile(path) as file:
        firsts = _group_bounds(file.metadata)[:-1]
        groups = [index for index, first in enumerate(firsts) if start <= first < stop]
        headers = file.schema_arrow.names
        names = [headers[index] for index in columns]
        cells = file.read_row_groups(groups, names, use_threads=False)
    points = np.empty((len(names), stop - start))
    for values, name in zip(points, names, strict=True):
        try:
            values[:] = cells[name].cast(pa.float64(), safe=False).to_numpy()
        except pa.ArrowInvalid as error:
            raise InputError(f"column {quote(name)} holds text that is not a number") from error
    return points.T


def _array_table(engine: Engine, path: Path, source: str) -> ChunkedTable:
    array = _open_array(path, source)
    if array.ndim not in (1, 2):
        read_array(engine, array, source)  # refuses it
    rows, width = array.shape[0], max(len(array.dtype.names or ()), *array.shape[1:], 1)
    head = read_array(engine, array[: max(_HEAD_CELLS // width, 1)], source)
    stored = getattr(array, "chunks", (1,))[0]
    bounds = [*range(0, rows, max(_CHUNK_CELLS // width // stored, 1) * stored), rows]
    engine.db.register("chunks", _Batches(array, head.columns, bounds))
    return _extended(head, partial(_read_slice, path), bounds, relation="chunks")


def _open_array(path: Path, source: str) -> Any:
    if not path.is_dir():
        return open_npy(path, source)
    try:
        return zarr.open_array(path, mode="r")
    except (ValueError, KeyError, FileNotFoundError) as error:
        raise InputError(
            f"cannot read {source}: it is a folder, but not a Zarr array. Name a file or, in a "
            "Zarr group, the folder of one array."
        ) from error


def _fields(block: NDArray[Any]) -> list[NDArray[Any]]:
    if block.dtype.names:
        return [block[name] for name in block.dtype.names]
    return list(block.reshape(len(block), -1).T)


def _read_slice(path: Path, columns: Sequence[int], start: int, stop: int) -> Points:
    cells = _fields(_open_array(path, str(path))[start:stop])
    return np.stack([cells[index] for index in columns], dtype=np.float64).T


@dataclass
class _Batches:
    """An array's rows as an Arrow stream, which DuckDB may scan any number of times."""

    array: Any
    columns: list[Column]
    bounds: list[int]

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        batches = (self._batch(start, stop) for start, stop in pairwise(self.bounds))
        reader = pa.RecordBatchReader.from_batches(self._batch(0, 1).schema, batches)
        return reader.__arrow_c_stream__(requested_schema)

    def _batch(self, start: int, stop: int) -> Any:
        cells = {}
        for column, values in zip(self.columns, _fields(self.array[start:stop]), strict=True):
            native = np.ascontiguousarray(values, native_type(values.dtype))
            cells[column.sql] = pa.array(native, from_pandas=True)  # NaN becomes an empty cell
        return pa.record_batch(cells)
