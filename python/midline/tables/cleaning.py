"""Tidies the rows of a text table for DuckDB. Every row stays on its line."""

import re
from collections.abc import Callable
from typing import NamedTuple

from midline.tables.dialect import QUOTED, records


class Idle(NamedTuple):
    """A line that is no row of data. `trailing`: no row of data comes after it."""

    line: int
    text: str
    trailing: bool = False

    @property
    def is_comment(self) -> bool:
        return self.text.startswith(("#", "`"))


def blank_above(lines: list[str], first: int, sep: str) -> list[Idle]:
    """The blank rows that end `lines`, which begin at line `first`."""
    start = len(lines)
    while start and not lines[start - 1].strip(f' \t"\n{sep}'):
        start -= 1
    return [Idle(first + at, lines[at].rstrip("\n")) for at in range(start, len(lines))]


def clean(body: str, first: int, sep: str, labelled_width: int | None) -> tuple[str, list[Idle]]:
    """`body` with blank rows and comments emptied, and those lines, counted from `first`.

    It begins and ends with a line end. `labelled_width` is the table's width if its first column
    holds text, which may begin with "#".
    """
    emptied: list[Idle] = []
    number, seen = first, 0

    def empty(match: re.Match[str]) -> str:
        nonlocal number, seen
        line = match[0][1:]
        if line.startswith("#"):
            width = len(next(records([line], sep, 1)).cells)
            if width == labelled_width or (width > 1 and line[1] not in " #"):
                return match[0]
        number += match.string.count("\n", seen, match.start())
        seen = match.start()
        emptied.append(Idle(number, line))
        return "\n"

    # #N/A and #DIV/0! are a spreadsheet's cells, not comments.
    idle = rf'\n(?:[ \t"{re.escape(sep)}]*|#(?!N/A|[A-Z/0]+[!?])[^\n]*|```[^\n]*)(?=\n)'
    body = _outside_quotes(idle, empty, body)
    last = first + body.count("\n", 1, len(body.rstrip("\n")))
    emptied = [each._replace(trailing=each.line > last) for each in emptied]
    if sep == " ":
        if "\t" in body or "  " in body:
            body = _outside_quotes(r"[ \t]{2,}|\t", " ", body)
        body = _outside_quotes(r"\n ", "\n", _outside_quotes(r" \n", "\n", body))
    else:
        top = QUOTED.sub("", body[1 : body.find("\n", 1)])
        if sep != "\t" and top.count(sep) == top.count(sep + " ") > 0:
            body = _outside_quotes(f"{re.escape(sep)} +", sep, body)
    return body, emptied


def _outside_quotes(pattern: str, new: str | Callable[[re.Match[str]], str], text: str) -> str:
    if '"' not in text:
        return re.sub(pattern, new, text)
    quotes = seen = 0

    def replace(match: re.Match[str]) -> str:
        nonlocal quotes, seen
        quotes += text.count('"', seen, match.start())
        seen = match.end()
        result = match[0] if quotes % 2 else new if isinstance(new, str) else new(match)
        quotes += result.count('"')
        return result

    return re.sub(pattern, replace, text)
