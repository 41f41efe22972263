"""Users' times and passes, in the chunks of the rows."""

from typing import Any, NamedTuple

import dask.array as da
import numpy as np
from numpy.typing import NDArray

from midline._dask.rows import Lazy, alongside, spread
from midline._errors import InputError
from midline._input.arrays import is_dask
from midline._input.times import Timing, ranked


class LazyTiming(NamedTuple):
    """Dates and labels stay as they are, as `Timing.of` would number them anew in each chunk."""

    time: Lazy
    passes: Lazy | None


def timing(time: Any, passes: Any, x: Lazy) -> LazyTiming | None:
    if time is None and passes is None:
        return None
    if time is None:
        raise InputError("only says which times to compare, so it needs time.", option="passes")
    return LazyTiming(_times(time, x), None if passes is None else _passes(passes, x))


def _times(time: Any, x: Lazy) -> Lazy:
    if not is_dask(time):
        return spread(Timing.of(time, None, len(x)).time, x)
    staged = getattr(time.dtype, "ordered", False)
    if not staged and time.dtype.kind not in "biufmM":
        # How to read one text depends on all the others: 03/04 may be in March or in April.
        raise InputError(
            "on Dask must be numbers, dates or ordered categories. Convert text first, as with "
            "dask.dataframe.to_datetime, or pass the times in memory.",
            option="time",
        )
    if staged:
        time = time.cat.as_known()
    if not isinstance(time, da.Array) and time.ndim == 1:
        time = time.map_partitions(_plain, meta=np.empty(0))
    return alongside(time, x, "time")


def _plain(series: Any) -> NDArray[Any]:
    values = ranked(series)
    # pandas' nullable integers would otherwise be objects in just the chunks that have a gap.
    return np.asarray(values, None if values.dtype.kind in "mM" else float)


def _passes(passes: Any, x: Lazy) -> Lazy:
    if is_dask(passes):
        if not isinstance(passes, da.Array) and not isinstance(passes.dtype, np.dtype):
            passes = passes.astype(object)  # or Dask warns that it does so
        return alongside(passes, x, "passes")
    codes = np.asarray(Timing.of(None, passes, len(x)).passes)
    return spread(np.where(codes < 0, np.nan, codes), x)
