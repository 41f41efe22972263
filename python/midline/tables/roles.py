"""Decides which columns are coordinates."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from midline import _core
from midline._errors import InputError
from midline._input.arrays import Names, Points
from midline._input.columns import OnGlobe
from midline._words import plural
from midline.tables import spelling
from midline.tables.doubts import check_counters, check_last_row, warn_of_columns
from midline.tables.table import Column, Table, listed, quote

RESULTS = ("position", "distance", "outlier")
# What --offset adds.
OFFSET = "offset"
# What `midline diagnose` writes after them.
FINDINGS, INTERVAL = "midline_findings", ("position_lower", "position_upper")
# What `midline lineages` writes after them, if it found the clusters.
CLUSTER = "midline_cluster"
# Goes before the name of a user's column that has a result's name.
KEPT_PREFIX = "input_"


@dataclass(frozen=True)
class Selection:
    """The coordinates of a table, with a row for each of its rows."""

    table: Table
    columns: list[Column]
    points: Points

    @cached_property
    def names(self) -> Names:
        return tuple(column.name for column in self.columns)


def is_label(column: Column) -> bool:
    """Whether the column names the rows."""
    if column.row_names or not _core.may_name_rows(column.header):
        return column.row_names
    values = np.ascontiguousarray(column.values, float) if column.numeric else None
    return _core.names_rows(column.header, values)


def earlier_results(table: Table) -> list[Column]:
    """The columns that an earlier run wrote: all three, in order, and of the right kinds.

    With them go the lineages' columns, the offset, the findings and the interval, which are stale
    once the positions are replaced.
    """
    headers = [column.header for column in table.columns]
    for start in reversed(range(len(headers))):
        if tuple(headers[start : start + len(RESULTS)]) == RESULTS:
            position, distance, outlier = table.columns[start : start + len(RESULTS)]
            flags = {cell.lower() for cell in table.distinct(outlier)} - spelling.MISSING
            if position.numeric and distance.numeric and flags <= {"true", "false"}:
                end = start + len(RESULTS)
                after = headers[end:]
                for more in ((OFFSET,), (FINDINGS,), (FINDINGS, *INTERVAL)):
                    if tuple(after[: len(more)]) == more:
                        end = start + len(RESULTS) + len(more)
                found = [column for column in table.columns if column.header == CLUSTER]
                return _lineages_before(table, start) + table.columns[start:end] + found
    return []


def lineage_names(number: int) -> tuple[str, str]:
    """The columns of a lineage, counted from 1."""
    return f"position_{number}", f"weight_{number}"


def _lineages_before(table: Table, end: int) -> list[Column]:
    """Those of every lineage, in order, with a position exactly where there is weight."""
    headers = [column.header for column in table.columns[:end]]
    if (first := lineage_names(1)[0]) not in headers:
        return []
    columns = table.columns[headers.index(first) : end]
    names = [name for k in range(len(columns) // 2) for name in lineage_names(k + 1)]
    if [column.header for column in columns] != names:
        return []
    for position, weight in zip(columns[::2], columns[1::2], strict=True):
        if weight.values is None:
            return []
        # A lineage that no row is on has an empty column, which may have no values at all.
        placed = position.values is not None and ~np.isnan(position.values)
        if np.any(placed != (weight.values > 0)):
            return []
    return columns


def select(
    table: Table,
    columns: Sequence[str] = (),
    ignore: Sequence[str] = (),
    reserved: Sequence[Column] = (),
    role: str = "the weights",
    globe: OnGlobe | None = None,
) -> Selection:
    """The named `columns`, or else every numeric column that has no other role.

    Each of `columns` and `ignore` is a name, or several with commas between them. `role` says
    what the `reserved` columns are. On the globe the longitude and the latitude are the only ones.
    """
    if columns:
        if table.chosen_by:
            raise InputError(f"pass either --columns or {table.chosen_by}, not both.")
        chosen = [table.find(name) for name in split_names(table, columns)]
        if both := [column.name for column in chosen if column in reserved]:
            raise InputError(f"{listed(both)} cannot be both a coordinate and {role}.")
        if len(set(chosen)) < len(chosen):
            raise InputError("--columns names a column twice.")
        return _gather(table, chosen, chosen_by_user=True)

    own = table.coordinates()
    taken = {*reserved, *earlier_results(table)}
    for name in split_names(table, ignore):
        taken.update(table.matches(name) or [table.find(name)])
    if own:
        if not (chosen := [column for column in own if column not in taken]):
            raise InputError(f"--ignore leaves {table.source} with no coordinate.")
        return _gather(table, chosen, chosen_by_user=True)
    free = [column for column in table.columns if column not in taken and not is_label(column)]
    if place := _place(table, free, globe or OnGlobe()):
        return _gather(table, place, chosen_by_user=True)
    chosen = [column for column in free if column.numeric]
    doubts = [
        f"column {quote(column.name)} is not a coordinate, because {column.doubt}."
        for column in free
        if column.doubt
    ]
    if not chosen:
        raise InputError(
            f"{table.source} has no numeric column to fit. Its columns are "
            f"{listed(column.name for column in table.columns)}"
            f"{'; ' + doubts[0] if doubts else '.'} Name the coordinates with --columns, or pass "
            "--sep or --skip if the table was misread."
        )
    for column in chosen:
        table.find(column.name)  # refuses a name that two columns have
    selection = _gather(table, chosen, chosen_by_user=False)
    table.warnings += [f"{doubt} To use it, pass --columns." for doubt in doubts]
    check_counters(table, chosen, selection.points)
    warn_of_columns(table, chosen)
    return selection


def _place(table: Table, free: list[Column], globe: OnGlobe) -> list[Column]:
    if table.degrees and set(table.degrees) <= set(free):
        return list(table.degrees)
    # Degrees that were typed with N or W count, so that they are refused and not passed over.
    named = globe.by_name().pair([column.name for column in free])
    pair = named or globe.pair([column.name for column in free if column.numeric])
    return [table.find(name) for name in pair or ()]


def select_for_curve(
    table: Table,
    wanted: Names | None,
    dimensions: int,
    columns: Sequence[str] = (),
    ignore: Sequence[str] = (),
    reserved: Sequence[Column] = (),
) -> Selection:
    """A curve's columns: by name if both have names and `columns` gives no others."""
    if not columns and not ignore and (own := table.coordinates(wanted, dimensions)):
        return _gather(table, own, chosen_by_user=True)
    if wanted and (
        set(split_names(table, columns)) == set(wanted) if columns else table.has_header
    ):
        if clash := [name for name in split_names(table, ignore) if name in wanted]:
            raise InputError(f"the curve needs {listed(clash)}, which --ignore leaves out.")
        names = [_current_name(table, name) for name in wanted]
        if absent := [name for name in names if not table.matches(name)]:
            raise InputError(
                f"{table.source} lacks the curve's column{'s' * (len(absent) > 1)} "
                f"{listed(absent)}. It has {listed(column.name for column in table.columns)}. "
                f"To use others for {listed(wanted)}, list them in that order with --columns."
            )
        chosen = [table.find(name) for name in names]
        if len(set(chosen)) < len(chosen):
            raise InputError(f"{table.source} needs a column for each of {listed(wanted)}.")
        return _gather(table, chosen, chosen_by_user=True)

    selection = select(table, columns, ignore, reserved, "the time or passes")
    if len(selection.columns) != dimensions:
        raise InputError(
            f"the curve has {plural(dimensions, 'column')}, but {table.source} gives "
            f"{len(selection.columns)}: {listed(selection.names)}. Choose them with --columns."
        )
    return selection


def numbers_of(table: Table, column: Column) -> Points:
    """A column's numbers, with NaN where they are missing. Any other cell is an error."""
    if column.values is None:
        raise table.error("it does not hold numbers.", column=column)
    if column.bad_row is not None:
        raise _bad_cell(table, column, "")
    return column.values


def _bad_cell(table: Table, column: Column, way_out: str) -> InputError:
    cell = table.cells(column.bad_row or 0)[column.index].strip()
    cause, mark = "is not a number", table.decimal
    if mark and re.fullmatch(spelling.AMBIGUOUS, cell):
        cause = (
            f"may have a wrong decimal mark or a thousands separator (then pass --decimal {mark})"
        )
    elif mark and re.fullmatch(spelling.number(spelling.OTHER_MARK[mark]), cell):
        cause = f"is not a number when the decimal mark is '{mark}' (see --decimal)"
    elif cell == column.header:
        cause = "repeats the header"
    return table.error(f"{quote(cell)} {cause}. Correct it{way_out}.", column.bad_row, column)


def _gather(table: Table, columns: list[Column], chosen_by_user: bool) -> Selection:
    if bad := [column for column in columns if column.bad_row is not None]:
        first = min(bad, key=lambda column: column.bad_row or 0)
        flag = f", or pass --ignore {shlex.quote(first.name)}"
        raise _bad_cell(table, first, "" if chosen_by_user else flag)
    for column in columns:
        numbers_of(table, column)  # refuses one that has none
    points = table.matrix(columns)
    check_last_row(table, points)
    return Selection(table, columns, points)


def split_names(table: Table, given: Sequence[str]) -> list[str]:
    names = []
    for text in given:
        parts = [text] if table.matches(text) else text.split(",")
        names += [part.strip() for part in parts if part.strip()]
    if given and not names:
        raise InputError("the list of columns is empty.")
    return names


def _current_name(table: Table, name: str) -> str:
    """A coordinate with a result's name has the prefix in midline's own output."""
    kept = KEPT_PREFIX + name
    renamed = table.matches(kept) and any(c.header == name for c in earlier_results(table))
    return kept if renamed else name
