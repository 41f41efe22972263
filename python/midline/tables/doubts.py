"""Numbers that read well, but are probably not meant as data."""

import re
import shlex
from collections.abc import Sequence

import numpy as np

from midline import _core
from midline._errors import InputError
from midline._input.arrays import Points, is_dask
from midline._input.columns import is_identifier
from midline.tables.table import Column, Table, quote

_FEWEST_ROWS = 10  # fewer may count or add up by chance
_SUMMARY = re.compile(r"\W*(grand )?(total[es]?|sums?|summe|gesamt|mean|average)\W*", re.I)
_DATE = re.compile(r"(.*[ _.])?(date|datum|datetime|timestamp)", re.I)


def check_counters(table: Table, columns: Sequence[Column], points: Points) -> None:
    """Of a table that is read in chunks, the first rows are judged."""
    try:
        _core.refuse_row_counters(Table.matrix(table, columns) if is_dask(points) else points)
    except InputError as error:
        column = columns[error.column or 0]
        ways_out = (
            f"Pass --ignore {shlex.quote(column.name)} or, if it is one, name all the coordinates "
            "with --columns."
        )
        raise table.error(error.advised({"row_counter": ways_out}), column=column) from error


def warn_of_columns(table: Table, columns: Sequence[Column]) -> None:
    """Warn of the automatic coordinates that look like row numbers, identifiers or dates."""
    if len(columns) == 1:
        return
    for column in columns:
        values = np.asarray(column.values)
        counts = len(values) >= _FEWEST_ROWS and values[0] in (0, 1)
        if counts and (values[1:] == values[:-1] + 1).all():
            doubt = "counts the rows"
        elif is_identifier(column.name, values):
            doubt = "looks like an identifier"
        elif _DATE.fullmatch(column.name):
            doubt = "may hold dates"
        else:
            continue
        table.warnings.append(
            f"column {quote(column.name)} {doubt}, yet is used as a coordinate. "
            f"To leave it out, pass --ignore {shlex.quote(column.name)}."
        )


def check_last_row(table: Table, points: Points) -> None:
    """Refuse a spreadsheet's row of totals or means, which would pass for one more point."""
    last, row = points[-1], len(points) - 1
    if table.decimal is None or row < 2:
        return
    with np.errstate(all="ignore"):
        sums = np.nansum(points[:-1], axis=0)
        is_sum, is_mean = (np.isclose(last, each, rtol=0.01) for each in (sums, sums / row))
    if (is_sum | is_mean).mean() < 0.5:
        return
    if any(map(_SUMMARY.fullmatch, table.cells(row))):
        raise table.error("this row sums up the rows above it. Delete it.", row)
    if is_sum.all() and last.any() and row >= _FEWEST_ROWS:
        table.warnings.append(f"{table.locate(row)} is used as a point, but looks like totals.")
