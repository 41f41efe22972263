"""Finds the rows that --root names."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from midline._errors import InputError
from midline.tables import Table
from midline.tables.roles import is_label
from midline.tables.table import quote

if TYPE_CHECKING:
    from midline.tables.h5ad import AnnotatedTable


def root_rows(table: Table, roots: Sequence[str]) -> list[int]:
    """The rows, from 0, for ids, numbers from 1, row=NUMBER and COLUMN=VALUE."""
    return sorted({row for root in roots for row in _rows(table, root)})


def _rows(table: Table, root: str) -> list[int]:
    name, equals, value = root.partition("=")
    if equals and table.matches(name):
        if rows := table.holding(table.find(name), value):
            return rows
        raise InputError(f"--root: no row has {quote(value)} in column {quote(name)}.")
    if name == "row" and value.isdecimal():
        return [_numbered(table, value)]

    if table.annotated and not root.isdecimal() and "," not in root:
        return cast("AnnotatedTable", table).named_cells(root)
    labels = [column for column in table.columns if is_label(column)]
    for column in labels or [column for column in table.columns[:1] if not column.numeric]:
        if rows := table.holding(column, root):
            if root.isdecimal() and 0 < int(root) <= table.rows and rows != [int(root) - 1]:
                raise InputError(
                    f"--root {root} may be a row's number or its {quote(column.name)}. Pass "
                    f"--root row={root} or --root {shlex.quote(f'{column.name}={root}')}."
                )
            return rows
    if root.isdecimal():
        return [_numbered(table, root)]
    for column in table.columns:
        if not column.numeric and table.holding(column, root):
            raise InputError(
                f"--root: no row is named {quote(root)}. For the rows with that label, pass "
                f"--root {shlex.quote(f'{column.name}={root}')}."
            )
    if "," in root:
        return root_rows(table, [part.strip() for part in root.split(",")])
    raise InputError(
        f"--root: no row is named {quote(root)}. Give an id, a row's number, or COLUMN=VALUE."
    )


def _numbered(table: Table, number: str) -> int:
    if not 0 < int(number) <= table.rows:
        raise InputError(f"--root {number}: the rows are numbered from 1 to {table.rows:,}.")
    return int(number) - 1
