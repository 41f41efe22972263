"""Finds the separator and the decimal mark from the top of a text table.

Parsing without an error proves nothing: `1,5;2,5` splits evenly on its commas too. So each
reading is scored by how much of the text it turns into numbers.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from midline._errors import InputError
from midline.tables import spelling
from midline.tables.engine import LONGEST_LINE
from midline.tables.table import quote

QUOTED = re.compile(r'"[^"]*"')


class Record(NamedTuple):
    """A row of the file: the line on which it begins, from 1, and its trimmed cells."""

    line: int
    cells: list[str]


class Split(NamedTuple):
    """The top of the file under one separator. `width` is that of the rows with the numbers."""

    sep: str
    records: list[Record]
    width: int
    digits: int
    unit: str = "line"  # what a message calls one

    @property
    def data(self) -> list[Record]:
        return [
            record
            for record in self.records
            if len(record.cells) == self.width and any(map(spelling.is_number_like, record.cells))
        ]


def records(lines: Iterable[str], sep: str, first: int, strict: bool = False) -> Iterator[Record]:
    """The rows of `lines`, which begin at line `first`. Empty lines have no cells."""
    csv.field_size_limit(max(LONGEST_LINE, csv.field_size_limit()))
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=strict)
    line = first
    for cells in reader:
        yield Record(line, cells)
        line = first + reader.line_num


def split(lines: Sequence[str], first: int, sep: str | None, decimal: str | None) -> Split:
    """The best reading of `lines`. A `sep` of " " stands for any run of blanks."""
    if sep is not None:
        return _split(lines, first, sep, alone=True)
    # A single column has no separator, so one candidate stands in for it.
    lone = ";" if decimal == "," else ","
    splits = [_split(lines, first, mark, alone=mark == lone) for mark in "\t;|,"]
    best = max(splits, key=lambda each: (each.digits, each.digits or each.width))
    blanks = _split(lines, first, " ", alone=False)
    return blanks if _blanks_win(blanks, best, lines) else best


def decimal_mark(rows: Sequence[Record], split: Split, source: str) -> str:
    """The mark that most numbers need. Cells that need the other one are then errors."""
    patterns = {mark: re.compile(spelling.number(mark)) for mark in ".,"}
    ambiguous = re.compile(spelling.AMBIGUOUS)
    votes: Counter[str] = Counter()
    doubtful = []
    for line, cells in rows:
        for cell in cells:
            if ambiguous.fullmatch(cell):
                doubtful.append((line, cell))
            elif "." in cell or "," in cell:
                votes.update(mark for mark, pattern in patterns.items() if pattern.fullmatch(cell))
    if votes.total():
        return "," if votes[","] > votes["."] else "."
    for line, cell in doubtful:
        # Points group thousands only where semicolons separate the fields.
        if "," in cell or split.sep == ";":
            mark = cell[-4]
            raise InputError(
                f"{source}, {split.unit} {line}: {quote(cell)} may be {cell.replace(',', '.')} or "
                f"{cell.replace(mark, '')}. Pass --decimal {mark} for the first, or "
                f"--decimal {spelling.OTHER_MARK[mark]} for the second."
            )
    return "."


def _split(lines: Sequence[str], first: int, sep: str, alone: bool) -> Split:
    if sep == " ":
        lines = [line.replace("\t", " ").strip(" \n") + "\n" for line in lines]
    found = [
        Record(line, [cell.strip() for cell in cells])
        for line, cells in records(lines, sep, first)
        if "".join(cells).strip()
    ]
    digits: Counter[int] = Counter()
    for _, cells in found:
        if (alone or len(cells) > 1) and not cells[0].startswith("# ") and cells[0] != "#":
            digits[len(cells)] += sum(len(cell) for cell in cells if spelling.is_number_like(cell))
    if not digits.total():
        widths = Counter(len(record.cells) for record in found)
        return Split(sep, found, max(widths, key=lambda w: (widths[w], w), default=0), 0)
    return Split(sep, found, *digits.most_common(1)[0])


def _blanks_win(blanks: Split, best: Split, lines: Sequence[str]) -> bool:
    """Blanks also occur inside labels such as "day 100", so more digits are not enough."""
    if blanks.digits <= best.digits:
        return False
    if 2 * len(best.data) < len(blanks.data):
        return True
    if best.sep != ",":
        return False
    separating = sum(
        any("," in word and spelling.is_text(word) for word in QUOTED.sub("", line).split())
        for line in lines
    )
    return 2 * separating < len(best.data)
