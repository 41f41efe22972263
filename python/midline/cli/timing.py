"""Finds the columns that --time and --passes name, or that a track file has."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from midline.tables import Column, Table, spelling
from midline.tables.roles import numbers_of, split_names

if TYPE_CHECKING:
    from midline.tables.h5ad import AnnotatedTable


class TimeColumns(NamedTuple):
    table: Table
    time: Column | None
    passes: Column | None

    @classmethod
    def of(
        cls, table: Table, time: str | None, passes: str | None, ignore: Sequence[str] | None
    ) -> "TimeColumns":
        """--ignore time turns off a track file's own order."""
        ignored = {name.lower() for name in split_names(table, ignore or ())}
        own = None if table.time and ignored & {"time", table.time.name.lower()} else table.time
        first = own if time is None else table.find(time)
        if passes is not None:
            return cls(table, first, table.find(passes))
        return cls(table, first, first and table.passes)

    @property
    def used(self) -> list[Column]:
        return [column for column in (self.time, self.passes) if column is not None]

    def arguments(self) -> dict[str, Any]:
        named = {"time": self.time, "passes": self.passes}
        return {name: self._values(each, name) for name, each in named.items() if each is not None}

    def _values(self, column: Column, role: str) -> Any:
        table = self.table
        if table.annotated and column.header in (obs := cast("AnnotatedTable", table).data.obs):
            return obs[column.header]  # with the order of its categories
        if column.numeric and role == "time":
            return numbers_of(table, column)
        cells = table.text(column)
        found = {cell: cell.strip() for cell in set(cells.tolist())}
        blank = spelling.MISSING if role == "time" or column.numeric else spelling.NO_LABEL
        labels = {cell: text for cell, text in found.items() if text.lower() not in blank}
        return np.fromiter(map(labels.get, cells), object, len(cells))
