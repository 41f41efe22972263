"""Writes a table's rows, with all their columns, and the results beside them."""

import csv
import io
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import numpy as np
from numpy.typing import NDArray

from midline._errors import InputError
from midline.tables.engine import first_line, interruptible, literal
from midline.tables.numbers import respelt_sql
from midline.tables.reading import require_anndata
from midline.tables.roles import KEPT_PREFIX, earlier_results, is_label
from midline.tables.table import Column, Table, quote

_EXACT_INTEGERS = 2**53


class Format(NamedTuple):
    """Text if there is a `sep`. Otherwise Parquet or, for `write_h5ad`, AnnData."""

    sep: str | None = ","
    gzip: bool = False
    h5ad: bool = False


def output_format(path: Path) -> Format:
    """The format that a file's name asks for."""
    name = path.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if name.endswith((".parquet", ".pq")):
        return Format(sep=None)
    if name.endswith(".h5ad"):
        require_anndata(f"writing {path}")
        return Format(sep=None, h5ad=True)
    if suffix not in ("", ".csv", ".txt", ".dat", ".out", ".tsv", ".tab"):
        raise InputError(
            f"cannot write a table as {quote(path.name)}. End the name in .csv, .tsv, .csv.gz, "
            ".tsv.gz, .parquet or .h5ad."
        )
    return Format("\t" if suffix in (".tsv", ".tab") else ",", name.endswith(".gz"))


def write_table(
    table: Table,
    results: Mapping[str, NDArray[Any]],
    path: Path,
    form: Format,
    keep: Collection[Column] = (),
) -> None:
    """Write to `path` directly. NaN and masked results are empty.

    The results of an earlier run are replaced, except those in `keep`. Any other column with a
    result's name is renamed.
    """
    replaced = [column for column in earlier_results(table) if column not in keep]
    if replaced:
        table.notes.append(f"replaced the earlier {', '.join(c.name for c in replaced)}")
    columns = [c for c in table.columns if c not in replaced and (c in keep or not c.on_demand)]
    names = [*_names(table, columns, results, parquet=form.sep is None), *results]
    if form.sep is None and table.parquet is not None:
        from midline.tables.parquet import write_parquet

        kept = {column.index: name for column, name in zip(columns, names, strict=False)}
        write_parquet(table.parquet, kept, results, path)
        return
    cells = [cell_sql(table, column, typed=form.sep is None) for column in columns]
    cells += _register(table, results)

    if form.sep is None:
        # Parquet takes its names from the query, so here alone they are quoted into SQL.
        cells = [f"{cell} AS {_identifier(name)}" for cell, name in zip(cells, names, strict=True)]
        # A small dictionary still suits labels, and is soon given up on coordinates.
        options = "FORMAT parquet, DICTIONARY_SIZE_LIMIT 1000"
        values: list[Any] = []
    else:
        # DuckDB's own header would rename empty and repeated names.
        header = io.StringIO()
        csv.writer(header, delimiter=form.sep, lineterminator="\n").writerow(names)
        options = (
            f"FORMAT csv, DELIMITER {literal(form.sep)}, HEADER false, PREFIX ?, SUFFIX ?, "
            f"COMPRESSION {'gzip' if form.gzip else 'none'}"
        )
        values = [header.getvalue(), "\n"]
    query = f"""COPY (SELECT {", ".join(cells)} FROM {table.relation} POSITIONAL JOIN results)
        TO ? ({options}, USE_TMP_FILE false)"""
    try:
        with interruptible(table.engine):
            table.engine.db.execute(query, [str(path.absolute()), *values])
    except duckdb.IOException as error:
        # The rest of the message names the temporary file, and may be wrapped in JSON.
        raise OSError(first_line(error).rpartition(": ")[2].partition('"')[0]) from error


def _register(table: Table, results: Mapping[str, NDArray[Any]]) -> list[str]:
    arrays, cells = {}, []
    for index, values in enumerate(results.values()):
        arrays[f"r{index}"] = np.require(np.ma.getdata(values), requirements=["C", "W", "E"])
        if np.ma.is_masked(values):
            arrays[f"known{index}"] = ~np.ma.getmaskarray(values)
            cells.append(f"CASE WHEN known{index} THEN r{index} END")
        else:
            cells.append(f"r{index}")
    table.engine.db.register("results", arrays)
    return cells


def _names(
    table: Table, columns: list[Column], results: Collection[str], parquet: bool
) -> list[str]:
    """DuckDB cannot write a Parquet file with names that differ only in case."""
    key = str.lower if parquet else str
    taken = {key(column.name) for column in columns} | set(results)
    used = set(results)
    names = []
    for column in columns:
        name = column.name
        if column.row_names and not column.header:
            name = "rowname" if parquet else ""
        if key(name) in used:
            while key(name) in taken:
                name = KEPT_PREFIX + name
            taken.add(key(name))
            table.warnings.append(f"your column {quote(column.name)} is written as {quote(name)}.")
        if parquet:
            used.add(key(name))
        names.append(name)
    return names


def cell_sql(table: Table, column: Column, typed: bool) -> str:
    """Text keeps its digits. It gets a type only where no cell would lose by it."""
    if column.guarded and not typed:
        return rf"regexp_replace({column.sql}, '^([-=+@\t\r])', '''\1')"
    if table.decimal is None or not column.numeric or is_label(column):
        return column.sql
    cell = respelt_sql(column.sql, table.decimal) if column.respelt else column.sql
    if column.bad_row is not None:
        return column.sql
    if not typed or column.values is None:
        return cell
    known = column.values[~np.isnan(column.values)]
    if not np.isfinite(known).all() or (known % 1).any():
        return f"TRY_CAST({cell} AS DOUBLE)"
    if np.abs(known).max() < _EXACT_INTEGERS:
        return f"TRY_CAST(TRY_CAST({cell} AS DOUBLE) AS BIGINT)"
    query = f"SELECT bool_or(regexp_matches({cell}, '[0-9][.eE]')) FROM {table.relation}"
    [(real,)] = table.engine.db.execute(query).fetchall()
    return f"TRY_CAST({cell} AS DOUBLE)" if real else cell


def _identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
