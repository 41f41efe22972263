"""What the command line calls a table's rows and columns."""

from midline._remarks.finding import Terms
from midline.tables import Column, Selection, Table
from midline.tables.roles import is_label
from midline.tables.table import quote

# Finding a row's line means reading the file again up to there.
_LAST_LOCATED = 100_000


def file_terms(selection: Selection) -> Terms:
    table = selection.table
    label = label_column(table)

    def row(index: int) -> str:
        place = table.locate(index) if index < _LAST_LOCATED else f"row {index + 1} of the data"
        return place if label is None else f"{place} ({quote(table.cells(index)[label.index])})"

    return Terms(selection.names, row)


def label_column(table: Table) -> Column | None:
    return next((column for column in table.columns if is_label(column)), None)
