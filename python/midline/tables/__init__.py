"""Tables as people save them: read one, pick its coordinates, and write it back with results."""

from midline.tables.options import ReadOptions
from midline.tables.reading import read_table
from midline.tables.roles import Selection, select, select_for_curve
from midline.tables.table import Column, Table
from midline.tables.writing import Format, output_format, write_table

__all__ = [
    "Column",
    "Format",
    "ReadOptions",
    "Selection",
    "Table",
    "output_format",
    "read_table",
    "select",
    "select_for_curve",
    "write_table",
]
