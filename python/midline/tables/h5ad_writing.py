"""Writes an .h5ad file: the input as it was, and the records that `midline.tl` would store.

Where `output_format` has `h5ad` set, a command calls `checked_key` before its work. It then makes a
record with a function of `midline._cells`, for which `place_of` says where the coordinates came
from, and gives that to `write_h5ad` with a temporary file. `Destinations` does all three.
"""

import io
import shutil
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
from anndata.io import read_elem, write_elem

from midline._cells.records import DEFAULT_KEYS, Record, check_key, stale
from midline._cells.representation import Representation
from midline._errors import InputError
from midline.tables.h5ad import AnnotatedTable, H5ad, in_flags
from midline.tables.roles import Selection, earlier_results, is_label
from midline.tables.table import Column, Table, quote
from midline.tables.writing import cell_sql

_NUMBERS = ("boolean", "tinyint", "smallint", "integer", "bigint", "float", "double")


def place_of(selection: Selection) -> Representation:
    """Where the coordinates are in the file that is written. A plain table's become X."""
    table, names = selection.table, selection.names
    if not isinstance(table, AnnotatedTable):
        return Representation("X", None, range(len(names)), names)
    if table.place is not None and table.place.names == names:
        return table.place
    return Representation("", table.choice.layer, range(len(names)), names)


def checked_key(table: Table, key: str | None, kind: str) -> str:
    """The key for a record of that kind, if it can be written. To call before the work."""
    if any(c.values is not None and len(c.values) < table.rows for c in table.columns):
        raise InputError("an .h5ad output needs the rows in memory. Write .parquet instead.")
    key = DEFAULT_KEYS[kind] if key is None else key
    with in_flags(table.source):
        check_key(table.data.uns if isinstance(table, AnnotatedTable) else {}, key, kind)
    return key


def write_h5ad(
    selection: Selection, records: Sequence[Record], path: Path, keep: Collection[Column] = ()
) -> None:
    """Write to `path` directly. A plain table loses its earlier results, except those in `keep`."""
    table = selection.table
    for record in records:
        checked_key(table, record.key, record.kind)
    with (
        warnings.catch_warnings(action="ignore"),
        anndata.settings.override(allow_write_nullable_strings=True),
    ):
        if isinstance(table, AnnotatedTable):
            # Copying bytes keeps what anndata does not know, and never holds X in memory.
            shutil.copyfile(table.path, path)
        else:
            obs, var = _obs(selection, keep), pd.DataFrame(index=list(selection.names))
            cells = anndata.AnnData(np.ascontiguousarray(selection.points), obs, var)
            with _Deferring(path, "w+") as target, h5py.File(target, "w") as file:
                write_elem(file, "/", cells)
        with (
            _Deferring(path, "r+") as target,
            in_flags(table.source),
            h5py.File(target, "r+") as file,
        ):
            for record in records:
                _store(file, record)


class _Deferring(io.FileIO):
    """Raises a failed write only when it is closed, because HDF5 crashes after one."""

    _error: OSError | None = None

    def write(self, data: Any, /) -> int:
        rest = whole = memoryview(data).cast("B")
        with self._deferred():
            while rest:
                rest = rest[super().write(rest) :]
        return len(whole)

    def truncate(self, size: int | None = None, /) -> int:
        with self._deferred():
            return super().truncate(size)
        return 0

    def __exit__(self, *_: object) -> None:
        self.close()
        if self._error is not None:
            raise self._error

    @contextmanager
    def _deferred(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._error = self._error or error


def _store(file: Any, record: Record) -> None:
    for slot, name in stale(H5ad(file).uns, record.key):
        _remove(file, slot, name)
    for slot, name, value in record.placed():
        if slot not in file:
            write_elem(file, slot, {})
        _remove(file, slot, name)
        if slot in ("obs", "var"):
            _set_columns(file, slot, [*_columns(file, slot), name])
        write_elem(file[slot], name, value)


def _remove(file: Any, slot: str, name: str) -> None:
    if slot in ("obs", "var"):
        _set_columns(file, slot, [each for each in _columns(file, slot) if each != name])
    if name in file.get(slot, ()):
        del file[slot][name]


def _columns(file: Any, slot: str) -> list[str]:
    if file[slot].attrs["encoding-version"] == "0.1.0":
        # SeuratDisk writes this encoding, which cannot hold a column in the present one.
        write_elem(file, slot, read_elem(file[slot]))
    return list(file[slot].attrs["column-order"])


def _set_columns(file: Any, slot: str, names: list[str]) -> None:
    file[slot].attrs["column-order"] = names


def _obs(selection: Selection, keep: Collection[Column]) -> Any:
    """The columns that are not coordinates, with the rows' names as the index if they differ."""
    table = selection.table
    left_out = {*selection.columns, *(set(earlier_results(table)) - set(keep))}
    obs = pd.DataFrame(index=np.arange(1, table.rows + 1).astype(str))
    columns = [column for column in table.columns if column not in left_out]
    first = [column for column in columns[:1] if column.index == 0 and not column.numeric]
    for column in [*filter(is_label, columns), *first]:
        if (names := pd.Index(table.text(column), dtype=object)).is_unique and "" not in names:
            obs.index = names
            if is_label(column):
                columns.remove(column)
            break
    taken = {column.name for column in columns}
    for column in columns:
        name = column.name.replace("/", "_")
        if name != column.name or name in obs or name in (".", "_index"):
            while name in taken:
                name += "_"
            taken.add(name)
            table.warnings.append(f"your column {quote(column.name)} is written as {quote(name)}.")
        obs[name] = _values(table, column)
    return obs


def _values(table: Table, column: Column) -> Any:
    cells = table.engine.db.sql(
        f"SELECT {cell_sql(table, column, typed=True)} AS cell FROM {table.relation}"
    )
    kind = cells.types[0].id
    if kind.removeprefix("u") in _NUMBERS:
        return cells.df()["cell"].values
    if kind == "decimal":
        return column.values
    text = pd.Series(table.text(column))
    return pd.Categorical(text.where(text != ""))
