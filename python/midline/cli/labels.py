"""A column's cells as the values that the library takes for each row."""

from typing import TYPE_CHECKING, Any, cast

import numpy as np

from midline.tables import Column, Table, spelling
from midline.tables.roles import numbers_of

if TYPE_CHECKING:
    from midline.tables.h5ad import AnnotatedTable


def values_of(table: Table, column: Column, *, measured: bool) -> Any:
    """Numbers if they are `measured`, and otherwise labels, with None for a blank cell."""
    if table.annotated and column.header in (obs := cast("AnnotatedTable", table).data.obs):
        return obs[column.header]  # with the order of its categories
    if column.numeric and measured:
        return numbers_of(table, column)
    cells = table.text(column)
    found = {cell: cell.strip() for cell in set(cells.tolist())}
    blank = spelling.MISSING if measured or column.numeric else spelling.NO_LABEL
    labels = {cell: text for cell, text in found.items() if text.lower() not in blank}
    return np.fromiter(map(labels.get, cells), object, len(cells))
