"""Reads a sheet of an .xlsx workbook, by handing its cells to the reader of text tables."""

import csv
import io
import re
import warnings
import zlib
from contextlib import closing
from dataclasses import replace
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from openpyxl import load_workbook

from midline._errors import InputError
from midline.tables.delimited import read_delimited
from midline.tables.engine import Engine
from midline.tables.options import ReadOptions
from midline.tables.spelling import is_number_like
from midline.tables.table import Table, listed, quote

_SAMPLE_ROWS = 200
_DAMAGE = (BadZipFile, KeyError, ValueError, TypeError, ParseError, EOFError, zlib.error)


def read_workbook(engine: Engine, path: Path, source: str, options: ReadOptions) -> Table:
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            engine.check_memory(source, 2 * sum(part.file_size for part in ZipFile(file).filelist))
            with closing(load_workbook(file, read_only=True, data_only=True)) as book:
                sheets = [sheet for sheet in book.worksheets if _has_cells(sheet)]
                sheet = _choose(sheets, options.sheet, source)
                text, row_at = _as_text(sheet)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"{source} is not a readable .xlsx workbook. If it is a zip archive, unpack it; if it "
            "is another kind of spreadsheet, save it as .xlsx or CSV."
        ) from error

    table = read_delimited(engine, text, source, replace(options, sep=","), row_at)
    # A cell with a line break puts the text's lines ahead of the sheet's rows.
    line_of = table.locate
    table.locate = lambda row: f"row {row_at[int(line_of(row).split()[1]) - 1]}"
    table.besides = "the rest of the workbook, such as its formats and other sheets"
    if options.sheet is None and len(sheets) > 1:
        others = listed(other.title for other in sheets if other is not sheet)
        table.warnings.append(f"read the sheet {quote(sheet.title)}. For {others}, pass --sheet.")
    return table


def _has_cells(sheet: Any) -> bool:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    return any(value is not None for row in sheet.values for value in row)


def _has_numbers(sheet: Any) -> bool:
    """Tells a table from a sheet of notes."""
    top = islice(sheet.values, _SAMPLE_ROWS)
    return sum(any(is_number_like(str(value)) for value in row) for row in top) > 1


def _choose(sheets: list[Any], name: str | None, source: str) -> Any:
    if not sheets:
        raise InputError(f"{source} is empty.")
    if name is None:
        return min(sheets, key=lambda each: (each.sheet_state != "visible", not _has_numbers(each)))
    for sheet in sheets:
        if sheet.title.casefold() == name.casefold():
            return sheet
    titles = listed(sheet.title for sheet in sheets)
    raise InputError(f"{source} has no sheet {quote(name)} with cells. It has {titles}.")


def _as_text(sheet: Any) -> tuple[str, list[int]]:
    """The sheet as CSV, and the sheet's row for each of its lines."""
    rows = [[_spelt(cell) for cell in row] for row in sheet.iter_rows()]
    used = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    text, row_at = io.StringIO(), list[int]()
    writer = csv.writer(text, lineterminator="\n")
    for number, row in enumerate(rows, 1):
        cells = [row[index] if index < len(row) else "" for index in used] if any(row) else []
        writer.writerow(cells)
        row_at += [number] * (1 + "".join(cells).count("\n"))
    return text.getvalue(), row_at


def _spelt(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return str(value).replace("\r\n", "\n").replace("\r", "\n")
