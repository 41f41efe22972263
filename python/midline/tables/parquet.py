"""Parquet files. Arrow knows their columns' types, and carries them to the output unchanged."""

import json
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import parquet, types

from midline._errors import InputError
from midline.tables.engine import Engine, file_literal, first_line
from midline.tables.numbers import parse_columns
from midline.tables.table import Column, Table

_BATCH_CELLS = 2**23
# DuckDB's patterns take any backslash for a separator, and its text must be UTF-8.
_UNSPELLABLE = re.compile(r"[\\\ud800-\udfff]")


def read_parquet(engine: Engine, path: Path, source: str, most_cells: int | None = None) -> Table:
    """With `most_cells`, the columns get the values of the first rows only."""
    if _UNSPELLABLE.search(path.as_posix()):
        path = shutil.copyfile(path, engine.scratch / "input.parquet")
    try:
        return _read(engine, path, source, most_cells)
    except (duckdb.OutOfMemoryException, MemoryError):
        raise
    except (duckdb.Error, pa.ArrowException, OSError, UnicodeError) as error:
        cause = first_line(error).replace(str(path), source)
        raise InputError(f"{source} is a damaged or incomplete Parquet file ({cause}).") from error


def write_parquet(
    original: Path, names: Mapping[int, str], results: Mapping[str, NDArray[Any]], path: Path
) -> None:
    """The columns of `original` that have `names`, by index, and then the results."""
    with parquet.ParquetFile(original) as file:
        before = _schema(file)
        fields = [before.field(index).with_name(name) for index, name in names.items()]
        fields += [pa.field(name, _type_of(values)) for name, values in results.items()]
        schema = pa.schema(fields, _metadata(before, names))
        # A dictionary suits labels, and only slows the writing of coordinates.
        plain = {field.name for field in fields if types.is_floating(field.type)}
        with parquet.ParquetWriter(
            path, schema, use_dictionary=[name for name in schema.names if name not in plain]
        ) as writer:
            start = 0
            for batch in file.iter_batches(max(_BATCH_CELLS // len(before), 1)):
                rows = slice(start, start := start + len(batch))
                cells = [batch.column(index) for index in names]
                cells += [_in_arrow(values[rows]) for values in results.values()]
                writer.write_batch(pa.record_batch(cells, schema))


def _schema(file: Any) -> Any:
    """With the file's metadata, which some writers keep apart from the schema's."""
    own = {k: v for k, v in (file.metadata.metadata or {}).items() if k != b"ARROW:schema"}
    return file.schema_arrow.with_metadata(own | (file.schema_arrow.metadata or {}))


def _type_of(values: NDArray[Any]) -> Any:
    return pa.string() if values.dtype == object else pa.from_numpy_dtype(values.dtype)


def _in_arrow(values: NDArray[Any]) -> Any:
    """NaN and masked values are null. `pa.array` imports pandas, which takes longer than a fit."""
    if values.dtype.kind not in "biuf":
        return pa.array(values, _type_of(values), from_pandas=True)
    cells = np.ascontiguousarray(np.ma.getdata(values))
    known = np.packbits(~(np.ma.getmaskarray(values) | np.isnan(cells)), bitorder="little")
    if cells.dtype == bool:
        cells = np.packbits(cells, bitorder="little")
    buffers = [pa.py_buffer(known), pa.py_buffer(cells)]
    return pa.Array.from_buffers(_type_of(values), len(values), buffers)


def _read(engine: Engine, path: Path, source: str, most_cells: int | None) -> Table:
    with parquet.ParquetFile(path) as file:
        schema, rows = _schema(file), file.metadata.num_rows
    held = rows if most_cells is None else min(rows, max(most_cells // max(len(schema), 1), 1))
    engine.check_size(source, held, len(schema))
    columns = [Column(index, header) for index, header in enumerate(schema.names)]
    aliases = ", ".join(column.sql for column in columns)
    relation = f"read_parquet({file_literal(path)}, hive_partitioning = false) AS cells({aliases})"
    head = relation if held == rows else f"(FROM {relation} LIMIT {held})"

    kinds = [kind.value_type if types.is_dictionary(kind) else kind for kind in schema.types]
    typed = list(zip(columns, kinds, strict=True))
    tests = (types.is_integer, types.is_floating, types.is_decimal)
    if numeric := [column for column, kind in typed if any(test(kind) for test in tests)]:
        casts = ", ".join(f"{column.sql}::DOUBLE AS {column.sql}" for column in numeric)
        found = engine.db.execute(f"SELECT {casts} FROM {head}").fetchnumpy()
        for column in numeric:
            column.values, column.numeric = np.ma.filled(found[column.sql], np.nan), True
    if text := [column for column, kind in typed if "string" in str(kind).partition("<")[0]]:
        parse_columns(engine, head, text, ".")
        for column in text:
            if column.numeric:
                column.numeric, column.doubt = False, "its numbers are stored as text"
    indexes = _pandas(schema).get("index_columns", ())
    for column in columns:
        column.row_names = column.header in indexes
    # As text they are bare counts.
    notes = [f"{c.name} counts {kind.unit}" for c, kind in typed if types.is_duration(kind)]
    return Table(engine, source, relation, columns, rows, parquet=path, notes=notes)


def _pandas(schema: Any) -> dict[str, Any]:
    with suppress(KeyError, TypeError, ValueError):
        described = {"columns": []} | json.loads(schema.metadata[b"pandas"])
        if all(isinstance(described[key], list) for key in ("index_columns", "columns")):
            return dict(described)
    return {}


def _metadata(schema: Any, names: Mapping[int, str]) -> dict[bytes, Any]:
    """The file's own, with pandas' description of its columns brought up to date."""
    metadata = dict(schema.metadata or {})
    if not (described := _pandas(schema)):
        metadata.pop(b"pandas", None)
        return metadata
    renamed = {schema.names[index]: name for index, name in names.items()}
    columns = []
    for column in described["columns"]:
        old = column.get("field_name", column["name"])
        if old in renamed:
            name = column["name"] if renamed[old] == old else renamed[old]
            columns.append(column | {"name": name, "field_name": renamed[old]})
    indexes = [
        renamed.get(each, each) if isinstance(each, str) else each
        for each in described["index_columns"]
    ]
    # The columns' names are now all text, whether they were numbers or tuples before.
    described |= {"columns": columns, "index_columns": indexes, "column_indexes": []}
    return metadata | {b"pandas": json.dumps(described)}
