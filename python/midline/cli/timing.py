"""Finds the columns that --time and --passes name, or that a track file has."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from midline._input.arrays import is_dask
from midline.cli.labels import values_of
from midline.tables import Column, Table
from midline.tables.roles import split_names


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
        return {
            name: self._values(each, measured=name == "time")
            for name, each in named.items()
            if each is not None
        }

    def _values(self, column: Column, *, measured: bool) -> Any:
        """Numbers stay on disk if the table does, except labels too long for a float to tell."""
        if column.numeric and column.values is not None:
            values = self.table.matrix([column])
            if is_dask(values) and (measured or not (np.abs(column.values) >= 2**53).any()):
                return values[:, 0]
        return values_of(self.table, column, measured=measured)
