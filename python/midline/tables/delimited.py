"""Reads a text table. Its top settles the dialect and the header; DuckDB parses the rest."""

import csv
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import duckdb

from midline._errors import InputError
from midline._words import plural
from midline.tables import dialect
from midline.tables.cleaning import Idle, blank_above, clean
from midline.tables.engine import LONGEST_LINE, Engine, file_literal, first_line, literal
from midline.tables.header import Layout, find_layout
from midline.tables.numbers import parse_columns
from midline.tables.options import ReadOptions
from midline.tables.spelling import is_number_like
from midline.tables.table import Column, Table

# Tried in this order, unless there is a byte-order mark.
_USUAL_ENCODINGS = ["utf-8", "cp1252"]
_SAMPLE_LINES = 1_000
_SAMPLE_SIZE = 100_000
_FEWEST_LONG_LINES = 8
_COPIES_IN_MEMORY = 4


def read_text(engine: Engine, path: Path, source: str, options: ReadOptions) -> Table:
    engine.check_memory(source, _COPIES_IN_MEMORY * path.stat().st_size)
    text, encoding = _decode(path.read_bytes(), source, options.encoding)
    table = read_delimited(engine, text, source, options)
    if encoding != "utf-8":
        table.notes.insert(0, encoding)
    return table


def read_delimited(
    engine: Engine, text: str, source: str, options: ReadOptions, row_at: Sequence[int] = ()
) -> Table:
    """If the text stands for a workbook's sheet, `row_at` has the row for each of its lines."""
    unit = "row" if row_at else "line"
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    skip = options.skip or 0
    lines = _top(text, skip, source)
    try:
        split = dialect.split(lines, skip + 1, options.sep, options.decimal)._replace(unit=unit)
    except csv.Error as error:
        raise InputError(f"{source} cannot be read as a table: {error}.") from error
    if not split.records:
        raise InputError(f"{source} is empty{f' below line {skip}' if skip else ''}.")
    engine.check_size(source, text.count("\n"), split.width)
    layout = find_layout(split, source, options.header, exact=options.skip is not None)
    if not layout.data:
        raise InputError(f"{source} has a header, but no rows.")
    decimal = options.decimal or dialect.decimal_mark(layout.data, split, source)

    body = _Body(engine.scratch / "rows.csv", split.sep, layout, unit)
    idle = body.write(text)
    if any(layout.names):
        idle[:0] = blank_above(lines[: layout.data[0].line - skip - 1], skip + 1, split.sep)
    emptied = [each for each in idle if each.text.strip(" ")]
    columns = [Column(index, name) for index, name in enumerate(layout.names)]
    columns[0].row_names = not layout.names[0] and any(layout.names)
    try:
        rows = parse_columns(engine, body.relation, columns, decimal, options.decimal is not None)
    except duckdb.InvalidInputException as error:
        raise InputError(f"{source}, {body.fault() or first_line(error)}") from error

    if '"' in text and body.lines > rows + len(idle):
        body.refuse_stray_quotes(source, sum(column.numeric for column in columns))

    table = Table(engine, source, body.relation, columns, rows, body.locate, decimal)
    table.besides = _besides(sorted({*range(1, skip + 1), *layout.skipped}), emptied)
    if gaps := [each.line for each in idle if not each.trailing and not each.is_comment]:
        place = _numbered([row_at[line - 1] for line in gaps] if row_at else gaps)
        table.warnings.append(
            f"{source}, {unit}{place}: skipped {plural(len(gaps), 'blank row')}, so the results "
            "below will not line up with the original's rows. Use the output's own columns, or "
            "delete blank rows first."
        )
    facts = {
        "decimal commas": decimal == ",",
        "no header": not table.has_header,
        "row names": columns[0].row_names,
        f"skipped {unit}{_numbered(layout.skipped)}": bool(layout.skipped),
        f"skipped {plural(len(emptied), f'blank or comment {unit}')}": bool(emptied),
    }
    table.notes = [fact for fact, holds in facts.items() if holds]
    return table


def _besides(above: list[int], emptied: list[Idle]) -> str:
    kinds = {
        "the text above the data": above,
        "the comments": [each.line for each in emptied if each.is_comment],
        "the empty cells": [each.line for each in emptied if not each.is_comment],
    }
    return " and ".join(f"{kind} on line{_numbered(at)}" for kind, at in kinds.items() if at)


def _guess(data: bytes, source: str) -> tuple[str, str]:
    """The text and its encoding."""
    from bs4.dammit import UnicodeDammit  # slower to import than most tables are to fit

    found = UnicodeDammit(data, user_encodings=_USUAL_ENCODINGS)
    encoding = found.original_encoding or "utf-8"
    if found.contains_replacement_characters or not encoding.startswith(("utf", "cp1252")):
        raise InputError(
            f"{source} is not text in UTF-8, UTF-16 or Windows-1252, nor Parquet, .npy or "
            ".xlsx. If it is text, name its encoding with --encoding."
        )
    return found.unicode_markup or "", encoding


def _decode(data: bytes, source: str, encoding: str | None) -> tuple[str, str]:
    if not data:
        raise InputError(f"{source} is empty.")
    if encoding is None:
        try:
            text, encoding = data.decode(), "utf-8"
        except UnicodeError:
            text, encoding = _guess(data, source)
    else:
        try:
            text = data.decode(encoding)
        except (UnicodeError, LookupError) as error:
            raise InputError(f"{source} is not text in {encoding}. Check --encoding.") from error
    text = text.lstrip("\ufeff")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(
            f"{source}, line {line}: a table cannot hold a NUL character. Delete it or, if the "
            "text is UTF-16 without a byte-order mark, pass --encoding utf-16-le."
        )
    return text, encoding


def _top(text: str, skip: int, source: str) -> list[str]:
    """The first lines below the skipped ones."""
    lines: list[str] = []
    start = _offset(text, skip)
    size = long_lines = 0
    while start < len(text) and len(lines) < _SAMPLE_LINES:
        end = text.find("\n", start) + 1 or len(text)
        if end - start > LONGEST_LINE:
            raise InputError(f"{source}, {_too_long(skip + len(lines) + 1)}")
        lines.append(text[start:end])
        size, start = size + end - start, end
        long_lines += len(lines[-1]) * 20 > size
        if size > _SAMPLE_SIZE and long_lines >= _FEWEST_LONG_LINES:
            break
    return lines


def _offset(text: str, lines: int) -> int:
    start = 0
    for _ in range(lines):
        start = text.find("\n", start) + 1
        if start == 0:
            return len(text)
    return start


def _too_long(line: int) -> str:
    return f"line {line}: a line may have at most {LONGEST_LINE:,} bytes."


def _numbered(lines: list[int]) -> str:
    shown = ", ".join(map(str, lines if len(lines) < 6 else [*lines[:3], "...", lines[-1]]))
    return f"{'s' * (len(lines) > 1)} {shown}"


class _Body:
    """The rows of data, in a scratch file. Lines are counted only when a message needs one."""

    def __init__(self, path: Path, sep: str, layout: Layout, unit: str) -> None:
        self._path, self._sep, self._unit = path, sep, unit
        self._first, self._width = layout.data[0].line, len(layout.names)
        self._labelled, self.lines = layout.labelled, 0
        types = ", ".join(f"c{index}: 'VARCHAR'" for index in range(self._width))
        scan = f"""read_csv({file_literal(path)}, auto_detect = false, header = false,
            delim = {literal(sep)}, quote = '"', escape = '"', columns = {{{types}}},
            hive_partitioning = false, max_line_size = {LONGEST_LINE})"""
        # In a single column, DuckDB takes an empty line for a missing value.
        self.relation = scan if self._width > 1 else f"(FROM {scan} WHERE c0 IS NOT NULL)"

    def write(self, text: str) -> list[Idle]:
        """Returns the blank rows and comments that were left out."""
        body = f"\n{text[_offset(text, self._first - 1) :]}\n"
        body, emptied = clean(body, self._first, self._sep, self._width if self._labelled else None)
        self._path.write_text(body, encoding="utf-8", newline="")
        self.lines = (
            body.count("\n", 1, len(body.rstrip("\n"))) + 1 + sum(e.trailing for e in emptied)
        )
        return emptied

    def refuse_stray_quotes(self, source: str, numbers: int) -> None:
        """Two marks in different rows make a valid cell of all between them."""
        for line, cells in self._records():
            for cell in cells:
                if not (breaks := cell.count("\n")):
                    continue
                parts = cell.replace("\n", self._sep).split(self._sep)
                found = sum(is_number_like(part.strip()) for part in parts)
                if len(parts) > breaks * self._width and 2 * found > breaks * numbers > 0:
                    raise InputError(
                        f"{source}, {self._unit} {line}: a quotation mark opens a cell that runs "
                        f"on to {self._unit} {line + breaks}, and takes in the rows between. "
                        'Delete the two marks, or double each ("") inside a quoted cell.'
                    )

    def locate(self, row: int) -> str:
        found = next(islice((line for line, cells in self._records() if cells), row, None), None)
        return f"{self._unit} {found}" if found else f"row {row + 1} of the data"

    def fault(self) -> str | None:
        """The first row that DuckDB cannot have accepted."""
        line = self._first - 1
        try:
            for line, cells in self._records(strict=True):
                if sum(len(cell.encode()) + 1 for cell in cells) > LONGEST_LINE:
                    return _too_long(line)
                if 0 < len(cells) < self._width or any(cells[self._width :]):
                    return (
                        f"{self._unit} {line}: there should be {plural(self._width, 'field')}, "
                        f"not {len(cells)}. Correct or delete the {self._unit}, or pass --sep or "
                        "--skip if the table was misread."
                    )
        except csv.Error:
            return (
                f"line {line + 1}: a quote is not closed at the end of its field. Close it, and "
                'double any quote inside a quoted field ("").'
            )
        return None

    def _records(self, strict: bool = False) -> Iterator[dialect.Record]:
        with self._path.open(encoding="utf-8", newline="\n") as file:
            yield from dialect.records(file, self._sep, self._first - 1, strict)
