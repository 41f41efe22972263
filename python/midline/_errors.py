"""What midline raises, and how a message names its place."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

# How the interface in use writes the name of an option.
_SPELLING: ContextVar[Callable[[str], str]] = ContextVar("spelling", default=str)
_FLAGS = {"maxit": "max_iter", "thresh": "tol", "'f'": "span", "groupby": "root COLUMN=VALUE"}


class InputError(ValueError):
    """Input that cannot be used. This is a `ValueError`.

    The message begins with the place, if there is one, as in `row 6, column "y"`.

    Attributes:
        cause: The message without the place.
        code: The kind of fault, for programs to test, such as "missing_value". The manual's C++
            page lists them.
        option: The name of the option at fault, or "".
        row: The index of the row at fault, from 0, or None.
        column: The index of the column at fault, from 0, or None.
    """

    def __init__(
        self,
        cause: str,
        row: int | None = None,
        column: int | None = None,
        column_name: str | None = None,
        *,
        code: str = "",
        option: str = "",
        advice: str = "",
    ) -> None:
        self.code, self.option = code or ("option" if option else "invalid"), option
        self.statement = f"{named(option)} {cause}" if option else cause
        self.cause = f"{self.statement} {advice}" if advice else self.statement
        self.row, self.column, self.column_name = row, column, column_name
        super().__init__(self.cause)

    def advised(self, advice: Mapping[str, str]) -> str:
        """The cause, with an interface's own way out if it has one for this code."""
        return f"{self.statement} {advice[self.code]}" if self.code in advice else self.cause

    def __str__(self) -> str:
        place = [] if self.row is None else [f"row {self.row}"]
        if self.column_name is not None:
            place.append(f'column "{self.column_name}"')
        elif self.column is not None:
            place.append(f"column {self.column}")
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class FitWarning(UserWarning):
    """A call succeeded, but not quite as asked. This is a `UserWarning`."""


@contextmanager
def naming(columns: Sequence[str] | None) -> Iterator[None]:
    """Give a column's name to the errors of the core, which knows only its index."""
    try:
        yield
    except InputError as error:
        if columns is not None and error.column is not None and error.column < len(columns):
            error.column_name = columns[error.column]
        raise


def named(option: str) -> str:
    """An option's name, as the user would write it."""
    return _SPELLING.get()(option)


@contextmanager
def as_flags() -> Iterator[None]:
    """Within this, messages name options as the command line does."""
    token = _SPELLING.set(lambda option: "--" + _FLAGS.get(option, option).replace("_", "-"))
    try:
        yield
    finally:
        _SPELLING.reset(token)
