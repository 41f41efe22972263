"""The tables of a diagnosis, in plain text."""

from collections.abc import Mapping, Sequence


def table(body: Sequence[Mapping[str, str]], last_is_text: bool = False) -> list[str]:
    """Rows of cells by heading, as aligned lines. All columns but the first are numbers."""
    rows = [list(row) for row in body[:1]] + [list(row.values()) for row in body]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    if last_is_text:
        widths[-1] = 0
    return [
        "  ".join(["", row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    ]
