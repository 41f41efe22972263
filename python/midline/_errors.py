"""What midline raises, and how a message names its place."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class InputError(ValueError):
    """Input that cannot be used.

    Attributes:
        cause: The message without the place.
        row: The index of the row at fault, if there is one.
        column: The index of the column at fault, if there is one.
    """

    def __init__(
        self,
        cause: str,
        row: int | None = None,
        column: int | None = None,
        column_name: str | None = None,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.row = row
        self.column = column
        self.column_name = column_name

    def __str__(self) -> str:
        place = [] if self.row is None else [f"row {self.row}"]
        if self.column_name is not None:
            place.append(f'column "{self.column_name}"')
        elif self.column is not None:
            place.append(f"column {self.column}")
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class FitWarning(UserWarning):
    """A fit that succeeded, but not quite as asked."""


@contextmanager
def naming(columns: Sequence[str] | None) -> Iterator[None]:
    """Give a column's name to the errors of the core, which knows only its index."""
    try:
        yield
    except InputError as error:
        if columns is not None and error.column is not None and error.column < len(columns):
            error.column_name = columns[error.column]
        raise
