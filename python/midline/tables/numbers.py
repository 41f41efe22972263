"""Turns columns of text into numbers, and tells a numeric column with bad cells from labels."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from midline._input.arrays import Floats
from midline.tables import spelling
from midline.tables.engine import Engine, literal
from midline.tables.table import Column

_LIST_SIZE = 100  # DuckDB takes quadratic time on a long list, so one is made in parts


class _Cell(IntEnum):
    PLAIN = 0
    PADDED = 1  # 007
    RESPELT = 2  # with a typographic minus or a no-break space
    GROUPED = 3  # 1,234.5
    AMBIGUOUS = 4  # 1,234, which may be a slip of the decimal mark
    NUMBER_LIKE = 5
    TEXT = 6
    MISSING = 7


def parse_columns(
    engine: Engine, relation: str, columns: Sequence[Column], decimal: str, stated: bool = False
) -> int:
    """Fill in what the cells say of `columns`, and count the rows.

    `stated` means that the user gave the decimal mark.
    """
    found = engine.db.execute(_query(relation, columns, decimal)).fetchnumpy()
    values = np.asarray(found["number"]).reshape(-1, len(columns))
    kinds = np.asarray(found["kind"]).reshape(-1, len(columns))
    for column, numbers, cells in zip(columns, values.T, kinds.T, strict=True):
        _judge(column, numbers, cells, stated)
        column.respelt |= decimal == ","
    return len(values)


def respelt_sql(cell: str, decimal: str) -> str:
    """SQL for a cell with its number written plainly. Other text is left as it is."""
    trimmed = f"trim({cell}, {literal(spelling.SPACES)})"
    marks = f"{decimal}{spelling.MINUS}{spelling.OTHER_MARK[decimal]}{spelling.GROUP_MARKS}"
    return f"""CASE
        WHEN {_plain_sql(cell, decimal)} IS NOT NULL THEN replace({cell}, ',', '.')
        WHEN {_matches(trimmed, spelling.number(decimal))}
            THEN translate({trimmed}, {literal(marks)}, '.-')
        ELSE {cell} END"""


def _plain_sql(cell: str, decimal: str) -> str:
    # DuckDB's cast alone would read the label 1_2 as twelve.
    if decimal == ".":
        return f"TRY_CAST(CASE WHEN NOT contains({cell}, '_') THEN {cell} END AS DOUBLE)"
    return f"""TRY_CAST(CASE WHEN NOT contains({cell}, '_') AND NOT contains({cell}, '.')
        THEN replace({cell}, ',', '.') END AS DOUBLE)"""


def _matches(cell: str, pattern: str) -> str:
    return f"regexp_full_match({cell}, {literal(pattern)})"


def _query(relation: str, columns: Sequence[Column], decimal: str) -> str:
    """Each cell's number and kind, row after row. Only odd cells reach the patterns."""
    names = [column.sql for column in columns]
    parts = [f"[{', '.join(names[i : i + _LIST_SIZE])}]" for i in range(0, len(names), _LIST_SIZE)]
    rows = f"SELECT {parts[0]} AS part FROM {relation}"
    if len(parts) > 1:
        rows = f"SELECT unnest([{', '.join(parts)}]) AS part FROM {relation}"
    trimmed = f"trim(cell, {literal(spelling.SPACES)})"
    missing = ", ".join(map(literal, sorted(spelling.MISSING)))
    # These are subqueries because WITH may store its rows, and then does not keep their order.
    unnested = f"SELECT unnest(part) AS cell FROM ({rows})"
    plain = f"SELECT cell, {_plain_sql('cell', decimal)} AS number FROM ({unnested})"
    kinds = f"""SELECT cell, number, CASE
            WHEN cell IS NULL OR isnan(number) THEN {_Cell.MISSING}
            WHEN number IS NOT NULL THEN CASE
                WHEN number >= 1 AND starts_with(cell, '0') THEN CASE
                    WHEN {_matches("cell", "[0-9]+")} THEN {_Cell.PADDED} ELSE {_Cell.PLAIN} END
                ELSE {_Cell.PLAIN} END
            WHEN lower({trimmed}) IN ({missing}) THEN {_Cell.MISSING}
            WHEN NOT {_matches(trimmed, spelling.NUMBER_LIKE)} THEN {_Cell.TEXT}
            WHEN {_matches(trimmed, spelling.ungrouped(decimal))} THEN {_Cell.RESPELT}
            WHEN {_matches(trimmed, spelling.AMBIGUOUS)} THEN {_Cell.AMBIGUOUS}
            WHEN {_matches(trimmed, spelling.grouped(decimal))} THEN {_Cell.GROUPED}
            ELSE {_Cell.NUMBER_LIKE} END::UTINYINT AS kind FROM ({plain})"""
    return f"""SELECT kind, coalesce(number, CASE
            WHEN kind BETWEEN {_Cell.RESPELT} AND {_Cell.AMBIGUOUS}
            THEN TRY_CAST({respelt_sql("cell", decimal)} AS DOUBLE) END, 'nan'::DOUBLE) AS number
        FROM ({kinds})"""


def _judge(column: Column, values: Floats, cells: NDArray[np.uint8], stated: bool) -> None:
    counts = np.bincount(cells, minlength=len(_Cell))
    numbers, words = counts[: _Cell.TEXT].sum(), counts[_Cell.TEXT]
    column.values = values
    column.respelt = bool(counts[_Cell.RESPELT : _Cell.NUMBER_LIKE].any())

    first_bad = _Cell.NUMBER_LIKE if stated or counts[_Cell.GROUPED] else _Cell.AMBIGUOUS
    if counts[first_bad : _Cell.MISSING].any():
        column.bad_row = int(np.argmax((cells >= first_bad) & (cells != _Cell.MISSING)))

    if numbers == 0:
        column.doubt = "" if words or not column.header else "it has no values"
    elif numbers < words:
        column.doubt = f"only {numbers:,} of its {numbers + words:,} values are numbers"
    elif counts[_Cell.PADDED] and not (np.nan_to_num(values, posinf=0, neginf=0) % 1).any():
        column.doubt = "its leading zeros make it look like labels"
    else:
        column.numeric = True
