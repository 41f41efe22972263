"""What labels say: a Series' index, a pin's keys, and a column's name."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from midline._arrays import Data, Names, Points, is_dask, labels_of, quoted
from midline._errors import InputError

Pin: TypeAlias = ArrayLike | Mapping[str, float]

# "id" counts only as a word of its own, or after a usual noun: lipid and ACID are measurements.
_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?(id|uid|identifier|barcode)([\W_].*|\d+)?|index|idx"
    r"|(sample|cell|subject|patient|record|row|case|site|user)(id|[\W_]?(no|nr|index)\.?))"
    r"|.*[a-z\d]I[Dd]"
)


def is_identifier(name: str, values: Points) -> bool:
    """Whether a column has an identifier's name, and whole numbers."""
    if _IDENTIFIER.fullmatch(name) is None:
        return False
    known = values[np.isfinite(values)]
    return bool(known.size) and not (known % 1).any()


def identifiers(x: Any, points: Points, names: Names | None) -> list[str]:
    """The columns of a frame that look like identifiers. Dask's are judged by type, unread."""
    if names is None or len(names) == 1:
        return []
    if is_dask(x):
        return [n for n in names if _IDENTIFIER.fullmatch(n) and x.dtypes[n].kind in "iu"]
    return [
        name for name, values in zip(names, points.T, strict=True) if is_identifier(name, values)
    ]


def in_column_order(pin: Any, what: str, x: Data, names: Names | None) -> Any:
    """A dict's or a Series' values for the columns. Other labels are ignored."""
    columns: Sequence[Any] | None = names or labels_of(x)
    if isinstance(pin, Mapping):
        if columns is None:
            raise InputError(
                f"{what} has names, but the columns have none. Name them with columns=, or list "
                "the values in column order"
            )
    elif _index(pin) is None or columns is None or (names and _unlabelled(pin)):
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
    if (rows := _index(x)) is None:
        return
    for what, values in per_row.items():
        index = _index(values)
        if index is None or index.equals(rows):
            continue
        if what == "root" and np.asarray(values).dtype.kind in "iu":  # row indices, not a mask
            continue
        raise InputError(
            f"the index of {what} differs from the data frame's. To match rows by label, pass "
            f"{what}.loc[x.index]; to take them in order, pass {what}.to_numpy()"
        )


def _unlabelled(series: Any) -> bool:
    return list(series.index) == list(range(len(series)))


def _index(values: object) -> Any:
    """A pandas index, or None. A list's `index` is a method."""
    index = None if is_dask(values) else getattr(values, "index", None)
    return index if hasattr(index, "equals") and hasattr(values, "iloc") else None
