"""What labels say: a Series' index, and a pin's keys."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from midline._errors import InputError
from midline._input.arrays import Data, Names, is_dask, labels_of, quoted

Pin: TypeAlias = ArrayLike | Mapping[str, float]


def in_column_order(pin: Any, what: str, x: Data, names: Names | None) -> Any:
    """A dict's or a Series' values for the columns. Other labels are ignored."""
    columns: Sequence[Any] | None = names or labels_of(x)
    if isinstance(pin, Mapping):
        if columns is None:
            raise InputError(
                f"{what} has names, but the columns have none. Name them with columns=, or list "
                "the values in column order"
            )
    elif index_of(pin) is None or columns is None or (names and _unlabelled(pin)):
        return pin
    counts = Counter(list(pin.keys()))
    if wrong := [str(column) for column in columns if counts[column] != 1]:
        raise InputError(
            f"{what} needs exactly one value named for each column, and has not for "
            f"{quoted(wrong)}. It has {quoted([str(key) for key in counts]) or 'none'}"
        )
    return [pin[column] for column in columns]


def require_same_rows(x: Data | None, **per_row: Any) -> None:
    """Refuse a Series whose index is not the frame's.

    Aligning would be a guess: an index of 0, 1, ... may be labels, or only pandas' default.
    """
    if (rows := index_of(x)) is None:
        return
    for what, values in per_row.items():
        index = index_of(values)
        if index is None or index.equals(rows):
            continue
        if what == "root" and np.asarray(values).dtype.kind in "iu":  # row indices, not a mask
            continue
        raise InputError(
            f"the index of {what} differs from the data frame's. To match rows by label, pass "
            f"{what}.loc[x.index]; to take them in order, pass {what}.to_numpy()"
        )


def require_same_order(fitted: object, x: object, what: str) -> None:
    """Refuse a frame whose index is that of the fitted rows in another order."""
    ours, theirs = getattr(fitted, "index", None), index_of(x)
    if theirs is None or not hasattr(ours, "equals") or theirs.equals(ours):
        return
    if len(theirs) == len(cast(Any, ours)) and theirs.isin(ours).all():
        raise InputError(
            f"{what} has the fitted rows in another order. To match rows by label, pass "
            f"{what}.loc[x.index]; to take them in order, pass {what}.to_numpy()"
        )


def _unlabelled(series: Any) -> bool:
    return list(series.index) == list(range(len(series)))


def index_of(values: object) -> Any:
    """A pandas index, or None. A list's `index` is a method."""
    index = None if is_dask(values) else getattr(values, "index", None)
    return index if hasattr(index, "equals") and hasattr(values, "iloc") else None
