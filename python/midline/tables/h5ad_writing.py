"""Writes an .h5ad file: the input as it was, and the records that `midline.tl` would store.

Where `output_format` has `h5ad` set, a command calls `checked_key` before its work. It then makes a
record with a function of `midline._cells`, for which `place_of` says where the coordinates came
from, and gives that to `write_h5ad` with a temporary file. `Destinations` does all three.
"""

import io
import shutil
import warnings
from collections.abc import Collection, Iterator, Mapping, MutableMapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
from anndata.io import write_elem

from midline._cells.records import DEFAULT_KEYS, Record, check_key, store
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


class _Slot(MutableMapping[str, Any]):
    """A group of the file, whose items are written as they are set."""

    def __init__(self, file: Any, name: str, values: Mapping[str, Any]) -> None:
        if name not in file:
            write_elem(file, name, {})
        self._group, self._values = file[name], values

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __setitem__(self, key: str, value: Any) -> None:
        write_elem(self._group, key, value)

    def __delitem__(self, key: str) -> None:
        del self._group[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


def _store(file: Any, record: Record) -> None:
    data = H5ad(file)
    frames = {name: getattr(data, name) for name in ("obs", "var")}
    before = {name: list(frame) for name, frame in frames.items()}
    slots = {name: _Slot(file, name, getattr(data, name)) for name in ("uns", "obsm", "varm")}
    store(SimpleNamespace(**frames, **slots), record)
    for name, frame in frames.items():
        if record.values.get(name) or list(frame) != before[name]:
            write_elem(file, name, frame)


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
