"""A table that has been read."""

import json
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from midline._errors import InputError
from midline._input.arrays import Names, Points
from midline.tables.engine import Engine


@dataclass(eq=False)
class Column:
    """One column. Its cells stay in the table's relation, exactly as they were read.

    Attributes:
        index: Its place, from 0.
        header: Its name in the file, which may be empty.
        values: Its cells as numbers, with NaN for the rest. None if it cannot hold numbers.
        numeric: Whether it is meant as numbers, even if some cells are bad.
        bad_row: The first row whose cell is neither a number nor missing.
        doubt: Why a column that is not numeric might have been meant to be.
        respelt: Its numbers are not all written as a program would read them.
        row_names: The file marks it as the rows' names.
        on_demand: It was taken from one of the file's matrices, and is written only if it is used.
        guarded: It is text that was in no table before, and a spreadsheet must not run it.
    """

    index: int
    header: str
    values: Points | None = None
    numeric: bool = False
    bad_row: int | None = None
    doubt: str = ""
    respelt: bool = False
    row_names: bool = False
    on_demand: bool = False
    guarded: bool = False

    @property
    def name(self) -> str:
        return self.header or f"column{self.index + 1}"

    @property
    def sql(self) -> str:
        return f"c{self.index}"


@dataclass(eq=False)
class Table:
    """Rows in the file's order.

    Attributes:
        source: What messages call the file.
        relation: SQL for the rows, with columns c0, c1, ...
        locate: Names a row's place in the file, such as "line 8".
        decimal: The decimal mark of a text table. None if the columns have types of their own.
        besides: Names what the file holds besides the table, such as a title, if anything.
        chosen_by: The option that has already chosen the coordinates, if one has.
        parquet: The file, if it is one, whose columns go into Parquet output as they are.
        degrees, time, passes: In a track file, the longitude and latitude, what orders the points,
            and their tracks.
        notes: How the file was read, where that is not obvious.
        warnings: What the user should check.
    """

    engine: Engine
    source: str
    relation: str
    columns: list[Column]
    rows: int
    locate: Callable[[int], str] = lambda row: f"row {row + 1}"
    decimal: str | None = None
    besides: str = ""
    chosen_by: str = ""
    parquet: Path | None = None
    degrees: tuple[Column, Column] | None = None
    time: Column | None = None
    passes: Column | None = None
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._by_key: dict[str, list[Column]] = {}
        for column in self.columns:
            self._by_key.setdefault(_key(column.name), []).append(column)

    @property
    def annotated(self) -> bool:
        """Whether it is an `AnnotatedTable`, found without importing anndata."""
        return False

    @property
    def has_header(self) -> bool:
        return any(column.header for column in self.columns)

    def release(self) -> None:
        """Close the file, which Windows cannot replace while it is open. The columns remain."""

    def matches(self, name: str) -> list[Column]:
        """The columns of that name or, if there are none, of that name in another case."""
        similar = self._by_key.get(_key(name), [])
        return [column for column in similar if column.name == name] or similar

    def find(self, name: str) -> Column:
        found = self.matches(name)
        if len(found) > 1:
            raise InputError(
                f"{self.source} has more than one column named {quote(name)}. Rename one."
            )
        if not found:
            names = [column.name for column in self.columns]
            close = get_close_matches(name, names, n=1, cutoff=0.7)
            hint = f"Did you mean {quote(close[0])}?" if close else f"It has {listed(names)}."
            raise InputError(f"{self.source} has no column {quote(name)}. {hint}")
        return found[0]

    def coordinates(self, wanted: Names | None = None, dimensions: int = 0) -> list[Column]:
        """Those that the file itself holds apart, if any. The arguments describe a saved curve."""
        return []

    def default_root(self) -> list[int] | None:
        """The rows where the file itself says that the order begins."""
        return None

    def matrix(self, columns: Sequence[Column]) -> Points:
        """The numbers in columns that have values."""
        return cast(Points, np.stack([cast(Points, column.values) for column in columns]).T)

    def holding(self, column: Column, value: str) -> list[int]:
        """The rows whose cell is that text or, if there are none, that number."""
        found = self.text(column) == value
        if not found.any() and column.numeric and column.values is not None:
            with suppress(ValueError):
                found = column.values == float(value)
        return [int(row) for row in np.flatnonzero(found)]

    def text(self, column: Column) -> NDArray[Any]:
        """A column's cells as strings."""
        query = f"SELECT coalesce({column.sql}::VARCHAR, '') AS cell FROM {self.relation}"
        return np.asarray(self.engine.db.execute(query).fetchnumpy()["cell"])

    def distinct(self, column: Column) -> list[str]:
        query = f"SELECT DISTINCT coalesce({column.sql}::VARCHAR, '') FROM {self.relation}"
        return [cell for (cell,) in self.engine.db.execute(query).fetchall()]

    def cells(self, row: int) -> list[str]:
        """A row's cells as strings."""
        query = f"SELECT COLUMNS(*)::VARCHAR FROM {self.relation} LIMIT 1 OFFSET {row}"
        [cells] = self.engine.db.execute(query).fetchall()
        return [cell or "" for cell in cells]

    def error(self, cause: str, row: int | None = None, column: Column | None = None) -> InputError:
        """An error that names its place in the file."""
        place = [self.source]
        if row is not None:
            place.append(self.locate(row))
        if column is not None:
            place.append(f"column {quote(column.name)}")
        return InputError(f"{', '.join(place)}: {cause}")


def quote(text: str) -> str:
    """A user's text for a message: short, in quotes, and with control characters spelt out."""
    return json.dumps(text if len(text) <= 60 else text[:57] + "...", ensure_ascii=False)


def listed(names: Iterable[str], most: int = 10) -> str:
    names = list(names)
    shown = ", ".join(map(quote, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()
