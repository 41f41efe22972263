"""Reads the formats whose columns have types: Parquet and .npy."""

import json
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from midline._errors import InputError
from midline.tables.engine import Engine, file_literal, first_line
from midline.tables.numbers import parse_columns
from midline.tables.table import Column, Table

_NUMERIC = ("tinyint", "smallint", "integer", "bigint", "hugeint", "float", "double", "decimal")


def magic_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8).replace(b"\t", b" ")


def is_npy(path: Path) -> bool:
    return magic_of(path).startswith(b"\x93NUMPY")


def is_hdf5(path: Path) -> bool:
    return magic_of(path).startswith(b"\x89HDF")


def is_parquet(path: Path) -> bool:
    magic = magic_of(path)
    return magic.startswith(b"PAR1") and not magic[4:].decode("latin-1").isprintable()


def read_parquet(engine: Engine, path: Path, source: str, most_cells: int | None = None) -> Table:
    """With `most_cells`, the columns get the values of the first rows only."""
    try:
        return _read_parquet(engine, file_literal(path), source, most_cells)
    except duckdb.OutOfMemoryException:
        raise
    except duckdb.Error as error:
        cause = first_line(error).replace(str(path), source)
        raise InputError(f"{source} is a damaged or incomplete Parquet file ({cause}).") from error


def open_npy(path: Path, source: str) -> Any:
    try:
        return np.load(path, mmap_mode="r", allow_pickle=False)
    except (ValueError, EOFError, SyntaxError) as error:
        raise InputError(f"{source} is not a whole .npy file of numbers ({error}).") from error


def native_type(dtype: np.dtype[Any]) -> Any:
    """DuckDB reads only the machine's byte order, and only the usual sizes of float."""
    real = np.float32 if dtype == np.float32 else np.float64
    return {"f": real, "U": object}.get(dtype.kind, dtype.newbyteorder("="))


def read_array(engine: Engine, array: Any, source: str) -> Table:
    if array.dtype.names and array.ndim == 1:
        headers, fields = list(array.dtype.names), [array[name] for name in array.dtype.names]
    elif array.ndim in (1, 2) and array.size:
        array = array.reshape(len(array), -1)
        engine.check_size(source, *array.shape)
        headers, fields = [""] * array.shape[1], list(array.T)
    else:
        raise InputError(
            f"{source} must have a row for each point and a column for each coordinate, "
            f"not shape {array.shape}."
        )
    engine.check_size(source, len(array), len(fields))

    columns, cells = [], {}
    for index, (header, values) in enumerate(zip(headers, fields, strict=True)):
        column, kind = Column(index, header), values.dtype.kind
        if values.ndim != 1 or kind not in ("biufU" if header else "biuf"):
            raise InputError(f"{source} must hold real numbers, not {values.dtype.name}.")
        real: Any = np.float32 if values.dtype == np.float32 else np.float64
        cells[column.sql] = np.ascontiguousarray(values, dtype=native_type(values.dtype))
        if kind != "U":
            column.values = np.asarray(cells[column.sql], dtype=real)
            column.numeric = kind != "b" or not header
        columns.append(column)
    engine.db.register("npy", cells)
    return Table(engine, source, "npy", columns, len(array))


def _read_parquet(engine: Engine, file: str, source: str, most_cells: int | None) -> Table:
    db = engine.db
    headers = _headers(engine, file)
    [(rows,)] = db.execute(f"SELECT num_rows FROM parquet_file_metadata({file})").fetchall()
    held = rows if most_cells is None else min(rows, max(most_cells // len(headers), 1))
    engine.check_size(source, held, len(headers))
    columns = [Column(index, header) for index, header in enumerate(headers)]
    aliases = ", ".join(column.sql for column in columns)
    relation = f"read_parquet({file}, hive_partitioning = false) AS cells({aliases})"
    types = [kind.id for kind in db.sql(f"FROM {relation}").types]
    head = relation if held == rows else f"(FROM {relation} LIMIT {held})"

    typed = list(zip(columns, types, strict=True))
    if numeric := [column for column, kind in typed if kind.removeprefix("u") in _NUMERIC]:
        casts = ", ".join(f"{column.sql}::DOUBLE AS {column.sql}" for column in numeric)
        found = db.execute(f"SELECT {casts} FROM {head}").fetchnumpy()
        for column in numeric:
            column.values, column.numeric = np.ma.filled(found[column.sql], np.nan), True
    if text := [column for column, kind in typed if kind == "varchar"]:
        parse_columns(engine, head, text, ".")
        for column in text:
            if column.numeric:
                column.numeric, column.doubt = False, "its numbers are stored as text"

    query = f"SELECT decode(value) FROM parquet_kv_metadata({file}) WHERE key = 'pandas'::BLOB"
    stored = db.execute(query).fetchall()
    metadata = {"pandas": stored[0][0]} if stored else {}
    with suppress(KeyError, TypeError, ValueError):
        index = json.loads(metadata["pandas"])["index_columns"]
        for column in columns:
            column.row_names = column.header in index
    return Table(engine, source, relation, columns, rows, metadata=metadata)


def _headers(engine: Engine, file: str) -> list[str]:
    """The names in the file. DuckDB's own would turn the second of x and X into X_1."""
    query = f"SELECT name, coalesce(num_children, 0) FROM parquet_schema({file})"
    nodes = islice(engine.db.execute(query).fetchall(), 1, None)
    headers = []
    for name, nested in nodes:
        headers.append(name)
        while nested:
            nested += next(nodes)[1] - 1
    return headers
