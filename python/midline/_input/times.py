"""Users' times and passes, as the numbers that the core takes."""

from collections.abc import Mapping
from datetime import timedelta
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from midline import _core
from midline._errors import InputError
from midline._input.arrays import Floats, floats, is_dask
from midline._input.clusters import Codes, as_label, distinct


class Timing(NamedTuple):
    """Each row's time and pass, or None."""

    time: Floats | None = None
    passes: Codes | None = None

    @classmethod
    def of(cls, time: Any, passes: Any, rows: int) -> "Timing":
        return cls(
            None if time is None else _times(per_row(ranked(time), "time", rows)),
            None if passes is None else _passes(per_row(passes, "passes", rows)),
        )

    @classmethod
    def remembered(cls, options: Mapping[str, Any]) -> "Timing":
        return cls(options.get("time"), options.get("passes"))

    def of_rows(self, rows: Any) -> dict[str, Any]:
        """Those of some rows, as keyword arguments."""
        return {name: each[rows] for name, each in self._asdict().items() if each is not None}


def ranked(time: Any) -> Any:
    """Ordered categories as their ranks, and dates in a zone as plain ones."""
    kind = getattr(time, "dtype", None)
    if getattr(kind, "ordered", False):
        _core.check_stages([str(stage) for stage in getattr(kind, "categories", ())])
        codes = np.asarray(getattr(time, "cat", time).codes)
        return np.where(codes < 0, np.nan, codes)
    if type(kind).__name__ == "Enum":  # polars' ordered categories
        return time.to_physical()
    return getattr(time, "dt", time).tz_convert(None) if getattr(kind, "tz", None) else time


def per_row(values: Any, what: str, rows: int) -> NDArray[Any]:
    if is_dask(values):
        raise InputError("needs the rows in memory. Pass its compute() if that fits", option=what)
    # NumPy would turn a list's numbers and NaN into text if it held any.
    array = np.array(values, object) if isinstance(values, list | tuple) else np.asanyarray(values)
    if array.shape != (rows,):
        raise InputError(
            f"must have one value for each of the {rows} rows, not shape {array.shape}", option=what
        )
    return array


def _times(values: NDArray[Any]) -> Floats:
    if values.dtype.kind in "mM":
        known = values[~np.isnat(values)]
        ticks = values - known[0] if known.size else values
        return np.where(np.isnat(values), np.nan, ticks.astype(np.int64))
    if values.dtype.kind not in "OUST":
        return floats(values, "time").copy()
    found, inverse = distinct(values)
    labels = [each.total_seconds() if isinstance(each, timedelta) else each for each in found]
    labels = [as_label(each) for each in labels]
    if all(label is None or isinstance(label, Real) for label in labels):
        return np.array(labels, float)[inverse]
    try:
        times = _core.read_times(["" if label is None else str(label) for label in labels])
    except InputError as error:
        error.row = int(np.argmax(inverse == error.row))
        raise
    return times[inverse]


def _passes(values: NDArray[Any]) -> Codes:
    """Numbered as they first appear. They mostly come in runs, and only the heads need a look."""
    plain = values.dtype.kind in "biuU" and not np.ma.is_masked(values)
    heads = (
        np.flatnonzero(np.r_[True, values[1:] != values[:-1]]) if plain and values.size else None
    )
    found, inverse = distinct(values if heads is None else values[heads])
    first = np.full(len(found), len(values))
    np.minimum.at(first, inverse, np.arange(len(inverse)))
    numbers = first.argsort().argsort().astype(np.int32)
    numbers[[as_label(value) in (None, "") for value in found]] = -1
    codes = numbers[inverse]
    return codes if heads is None else np.repeat(codes, np.diff(heads, append=len(values)))
