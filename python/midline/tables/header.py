"""Finds the header and the first row of data among titles, comments and units."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from midline._errors import InputError
from midline.tables.dialect import Record, Split
from midline.tables.spelling import is_missing, is_number_like, is_text, is_whole

_UNIT = re.compile(
    r"|[(\[].*[)\]]|:?-+:?|%|‰|°[CF]?|units?|[kcmnuµ]?(?:m|g|s|l|V|A|Hz|Pa|mol|M)(?:/\w+|\^?[23])?"
    r"|h|min|sec|ft|in|px|deg|rad|yr|ppm|ppb|K|a\.u\.|(?:meter|metre|second|degree|year)s",
    re.IGNORECASE,
)
_NAME = re.compile(r"|[^\W\d][\w.%/]*(?: [^\W\d][\w.%/]*)?(?: ?[(\[].*[)\]])?")
_ROW_NAME_HEADERS = ("", "#", "id", "name", "sample", "label")


@dataclass(frozen=True)
class Layout:
    """Where a table lies in its file.

    Attributes:
        names: One for each column; all are empty when there is no header.
        data: The sampled rows of data.
        skipped: The lines above the data that hold something other than the header.
        labelled: The first column holds text.
    """

    names: list[str]
    data: list[Record]
    skipped: list[int]
    labelled: bool


def find_layout(split: Split, source: str, header: bool | None, exact: bool) -> Layout:
    """`header` is the user's word on whether there is one. `exact`: there are no titles."""
    finder = _Finder(split, source)
    rows = split.records
    at = None if header is False else finder.named_header(exact)
    if at is None:
        at = 0 if exact else finder.first_of_table(any_row=header is not None)
        if header is False or not (header or finder.numbered_header(at)):
            names = [""] * _filled_width([], rows[at:], split.width)
            return Layout(names, rows[at:], _lines(rows[:at]), 0 not in finder.numeric)

    start = at + 1
    while start < finder.anchor and (finder.is_units(rows[start]) or _is_comment(rows[start])):
        start += 1
    names = finder.names(rows[at])
    if len(names) < split.width:
        raise finder.mismatch(rows[at])
    if not finder.ends_blank and len(_cells(rows[at], split)) < split.width:
        finder.check_row_names(rows[at], rows[start:])
    names = names[: _filled_width(names, rows[start:], split.width)]
    skipped = _lines(rows[:at] + rows[at + 1 : start])
    return Layout(names, rows[start:], skipped, 0 not in finder.numeric)


class _Finder:
    """Judges the rows at the top by the columns that hold numbers further down."""

    def __init__(self, split: Split, source: str) -> None:
        self.split, self.rows, self.source = split, split.records, source
        self.unit = split.unit
        body = [row.cells for row in split.data]
        self.numeric = [
            index
            for index, cells in enumerate(zip(*body, strict=True))
            if sum(map(is_number_like, cells)) >= max(1, sum(map(is_text, cells)))
        ]
        self.ends_blank = bool(body) and not any(cells[-1] for cells in body)
        whole = sum(all(map(is_whole, self._judged(cells))) for cells in body)
        self.whole = 2 * whole >= len(body)
        self.anchor = self._find_anchor(body)

    def _find_anchor(self, body: list[list[str]]) -> int:
        """The first row that is surely data: it has the usual count of numbers, and no words."""
        if not self.numeric:
            full = (i for i, row in enumerate(self.rows) if len(row.cells) == self.split.width)
            return next(full) + 1
        usual = median_low(sum(map(is_number_like, self._judged(cells))) for cells in body)
        for index, (_, cells) in enumerate(self.rows):
            judged = self._judged(cells)
            if sum(map(is_number_like, judged)) >= max(usual, 1) and not any(map(is_text, judged)):
                return index
        return self.rows.index(self.split.data[0])

    def _judged(self, cells: list[str]) -> list[str]:
        """A full row's cells in the numeric columns."""
        return [cells[i] for i in self.numeric] if len(cells) >= self.split.width else []

    def names(self, row: Record) -> list[str]:
        """The row as a header. R's write.table leaves out the name of the row names."""
        cells = _cells(row, self.split)
        if self.ends_blank:
            return cells + [""] * (self.split.width - len(cells))
        return ["", *cells] if len(cells) == self.split.width - 1 else cells

    def _merit(self, row: Record) -> int:
        """How many columns the row would name, or 0 if it cannot be the header."""
        names = self.names(row)
        if len(names) < self.split.width or any(names[self.split.width :]):
            return 0
        judged = self._judged(names) or names
        words = sum(map(is_text, judged))
        numbers = [cell for cell in judged if is_number_like(cell)]
        if not words or (len(numbers) >= words and (self.whole or not all(map(is_whole, numbers)))):
            return 0
        if len(row.cells) == 1 < self.split.width and 0 in self.numeric and not self.whole:
            return 0  # a title: row names and halves of decimals would be whole numbers
        merit = len({names[0], *filter(None, names)})
        return merit if 2 * (1 + sum(map(bool, names[1:]))) > len(names) or words > 1 else 0

    def is_units(self, row: Record) -> bool:
        judged = self._judged(row.cells)
        if all(map(is_missing, judged)):  # dashes are units only in a row that has no label
            return "-" in judged and set(row.cells) <= {"", "-"}
        return all(map(_UNIT.fullmatch, judged))

    def named_header(self, exact: bool) -> int | None:
        """The row above the data that names most columns; of equals, the last."""
        above = self.rows[: min(self.anchor, 1) if exact else self.anchor]
        merits = {i: merit for i, row in enumerate(above) if (merit := self._merit(row))}
        # Columns may be named m and s, so those are units only below another row of names.
        units = {i + 1 for i in merits if len(above[i].cells) > 1 and not _is_comment(above[i])}
        units = {i for i in units & merits.keys() if self.is_units(above[i])}
        plain = [i for i in merits if not _is_comment(above[i]) and i not in units]
        if not plain:  # NumPy writes its header as a comment
            return max((i for i in merits if _is_comment(above[i])), default=None)
        # A row with numbers may be data with a bad cell, so it yields to a row without.
        rank = {i: (not any(map(is_number_like, above[i].cells)), merits[i]) for i in plain}
        at = max(plain, key=lambda i: (rank[i], i))
        if rank.get(at - 1) == rank[at] and len(above[at - 1].cells) >= len(above[at].cells):
            upper, lower = above[at - 1], above[at]
            if upper.line + 1 == lower.line and all(map(_NAME.fullmatch, upper.cells)):
                raise InputError(
                    f"{self.source}: either {self.unit} {upper.line} or {self.unit} {lower.line} "
                    f"may be the header. Pass --skip {upper.line} for the second, or delete it."
                )
        return at

    def first_of_table(self, any_row: bool) -> int:
        """The first row that is no title. A damaged row of data must not pass for one."""
        at = min(self.anchor, len(self.rows) - 1)
        for index, row in enumerate(self.rows[:at]):
            full = len(row.cells) == self.split.width and (any_row or all(row.cells))
            numbers = sum(map(is_number_like, row.cells))
            mostly_numbers = numbers > sum(map(is_text, row.cells))
            if not _is_comment(row) and (
                full or mostly_numbers or any(map(is_number_like, self._judged(row.cells)))
            ):
                at = index
                break
        if at and self.rows[at - 1].line + 1 == self.rows[at].line and not any_row:
            above = self.rows[at - 1]
            if sum(map(bool, above.cells)) > 1 and not _is_comment(above):
                raise self.mismatch(above)
        return at

    def numbered_header(self, at: int) -> bool:
        """Whether a first row of numbers is a header, as from pandas or a spectrometer."""
        row, below = self.rows[at], [self._judged(row.cells) for row in self.rows[at + 1 :]]
        cells = self._judged(row.cells)
        if not cells or not below:
            return False
        if not row.cells[0] and 0 in self.numeric:
            cells, below = cells[1:], [other[1:] for other in below]
        counts = cells == [str(i) for i in range(len(cells))]
        keyed = row.cells[0].lower() in _ROW_NAME_HEADERS and (
            0 not in self.numeric or (counts and not row.cells[0])
        )
        if keyed and (counts or _rises(cells)) and len(cells) > 1:
            return True
        if counts and not self.whole and len(cells) > 2:
            return True
        ordered = _rises(cells) and (
            (len(cells) > 2 and not self.whole and all(map(is_whole, cells)))
            or (_are_years(cells) and not any(map(_are_years, below)))
            or (len(cells) > 7 and not any(map(_rises, below)))
        )
        if (counts and len(cells) > 1) or ordered or any(map(is_text, cells)):
            raise InputError(
                f"{self.source}: {self.unit} {row.line} may be the columns' names or a row of "
                "data. Pass --header or --no-header."
            )
        return False

    def check_row_names(self, header: Record, data: list[Record]) -> None:
        """A header one name short is R's only if the first column could be row names."""
        labels = [row.cells[0] for row in data]
        numbers = [label for label in labels if is_number_like(label)]
        split_decimals = self.split.width == 2 and self.split.sep == "," and numbers
        if len(set(labels)) < len(labels) or not all(map(is_whole, numbers)) or split_decimals:
            raise self.mismatch(header)

    def mismatch(self, row: Record) -> InputError:
        count = len(row.cells)
        return InputError(
            f"{self.source}: {self.unit} {row.line} has {count} field{'s' * (count != 1)}, but "
            f"the rows below have {self.split.width}. If it is a title, pass --skip {row.line}. If "
            "it is the header, correct it, or pass --sep and --decimal."
        )


def _cells(row: Record, split: Split) -> list[str]:
    """The row's cells without a leading comment mark."""
    if not _is_comment(row):
        return row.cells
    first = row.cells[0].lstrip("# ")
    return [first, *row.cells[1:]] if first or split.sep != " " else row.cells[1:]


def _is_comment(row: Record) -> bool:
    return re.match(r"#(?!N/A|[A-Z/0]+[!?])|```", row.cells[0]) is not None


def _rises(cells: list[str]) -> bool:
    try:
        return all(a < b for a, b in pairwise(float(cell.replace(",", ".")) for cell in cells))
    except ValueError:
        return False


def _are_years(cells: list[str]) -> bool:
    return len(cells) > 1 and all(re.fullmatch(r"(?:1[89]|20)\d\d", cell) for cell in cells)


def _filled_width(names: list[str], data: list[Record], width: int) -> int:
    """The width without the empty, unnamed columns that trailing separators make."""
    rows = [names, *(row.cells for row in data)]
    while width > 1 and not any(len(cells) >= width and cells[width - 1] for cells in rows):
        width -= 1
    return width


def _lines(rows: list[Record]) -> list[int]:
    return [row.line for row in rows]
