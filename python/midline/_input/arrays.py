"""Users' arrays and data frames, as matrices that the core reads in place."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from midline._errors import InputError

Floats: TypeAlias = NDArray[np.float64]
Points: TypeAlias = NDArray[np.float32] | NDArray[np.float64]
Names: TypeAlias = tuple[str, ...]


class Frame(Protocol):
    """A data frame, such as pandas' or polars'."""

    @property
    def columns(self) -> Any: ...
    def __getitem__(self, name: Any, /) -> Any: ...


Data: TypeAlias = ArrayLike | Frame


class Table(NamedTuple):
    points: Points
    columns: Names | None


def is_dask(x: object) -> bool:
    """Whether `x` is a Dask collection, found without importing Dask."""
    return type(x).__module__.partition(".")[0] == "dask"


def refuse_anndata(x: object) -> None:
    if hasattr(type(x), "obsm"):
        raise InputError(
            "this takes arrays and data frames. For an AnnData, use midline.tl.pseudotime, "
            "midline.tl.lineages, midline.tl.trends or midline.tl.project, and draw with midline.pl"
        )


def table(x: Data, what: str, wanted: Names | None = None, each: str = "a coordinate") -> Table:
    """`x` as an n x d matrix. If it has named columns, `wanted` picks and orders them."""
    if is_dask(x):
        raise InputError(
            f"{what} is a Dask collection, but here it must be in memory. Pass its compute() if "
            "that fits, or work on a sample of the rows"
        )
    labels = labels_of(x)
    if labels is None:
        return Table(_matrix(x, what, each), None)
    if not all(isinstance(label, str) for label in labels):
        return Table(_from_frame(x, labels, None, each), None)
    if wanted is None:
        wanted = column_names(labels, len(labels))
    else:
        require_columns(labels, wanted, what)
    return Table(_from_frame(x, wanted, wanted, each), wanted)


def column_names(names: Iterable[str], count: int) -> Names:
    """`names`, checked to be one distinct string for each of `count` columns."""
    found = tuple(names)
    if isinstance(names, str) or not all(isinstance(name, str) for name in found):
        raise InputError("column names must be a list of strings")
    if len(found) != count:
        raise InputError(f"there are {len(found)} column names for {count} columns")
    if repeated := [name for name, times in Counter(found).items() if times > 1]:
        raise InputError(f"more than one column is named {quoted(repeated)}")
    return tuple(map(str, found))


def floats(values: ArrayLike, what: str) -> Floats:
    """Numbers of any shape, as contiguous float64."""
    return np.asarray(_numbers(_array(values, what), what), dtype=np.float64, order="C")


def vector(values: ArrayLike, what: str, size: int, per: str) -> Floats:
    """One number for each of `size` rows or columns."""
    if isinstance(values, str):
        raise InputError(
            f"{what} must be numbers, not the name {quoted([values])}"
            + (f". Pass the column itself, as in x[{values!r}]" if per == "rows" else "")
        )
    array = floats(values, what)
    if array.shape != (size,):
        raise InputError(
            f"{what} must have one value for each of the {size} {per}, not shape {array.shape}"
        )
    return array


def quoted(names: Sequence[str], most: int = 10) -> str:
    shown = ", ".join(f'"{name}"' for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"


def labels_of(x: Any) -> list[Any] | None:
    if isinstance(x, np.ndarray):
        return None if x.dtype.names is None else list(x.dtype.names)
    if hasattr(type(x), "column_names"):  # Arrow's `columns` are the values
        return list(x.column_names)
    return list(x.columns) if hasattr(type(x), "columns") else None


def require_columns(labels: list[str], wanted: Names, what: str) -> None:
    counts = Counter(labels)
    if absent := [name for name in wanted if counts[name] == 0]:
        subject = "the table" if what in ("x", "y") else what  # those read as columns' names
        raise InputError(
            f"{subject} lacks the column{'s' * (len(absent) > 1)} {quoted(absent)}. "
            f"It has {quoted(labels) or 'none'}"
        )
    if repeated := [name for name in wanted if counts[name] > 1]:
        raise InputError(f"more than one column is named {quoted(repeated)}")


def _from_frame(frame: Any, labels: Sequence[Any], names: Names | None, each: str) -> Points:
    if not labels:
        raise InputError("the data frame has no columns")
    # Column by column, since a frame as a whole may cast dates and text to numbers.
    raw = [np.asanyarray(frame[label]) for label in labels]
    columns = []
    for index, values in enumerate(raw):
        try:
            columns.append(_numbers(values, each))
        except InputError as error:
            name = names[index] if names else None
            raise InputError(error.cause, error.row, index, name) from None
    whole = not isinstance(frame, np.ndarray) and list(labels) == labels_of(frame)
    if whole and {values.dtype for values in raw} == {columns[0].dtype}:
        return _matrix(frame, "the data frame", each)  # a view, where the library can give one
    return _matrix(np.stack(columns).T, "the data frame", each)


def _matrix(x: Any, what: str, each: str) -> Points:
    if hasattr(x, "toarray"):
        raise InputError(f"{what} is sparse. Pass its toarray(), or its leading components")
    array = _array(x, what)
    if array.ndim != 2:
        advice = ". Use reshape(-1, 1) for one column, or reshape(1, -1) for one point"
        raise InputError(
            f"{what} must have a row for each point and a column for each coordinate, "
            f"not shape {array.shape}{advice if array.ndim == 1 else ''}"
        )
    return _numbers(array, each)


def _array(values: Any, what: str) -> NDArray[Any]:
    refuse_anndata(values)
    try:
        array: NDArray[Any] = np.asanyarray(values)
    except ValueError as error:
        raise InputError(f"the rows of {what} differ in length") from error
    return array


def _numbers(array: NDArray[Any], what: str) -> Points:
    """float32 and float64 stay where they are. Masked and absent values become NaN."""
    if array.dtype.kind == "O":
        array = _from_objects(array, what)
    if array.dtype.kind not in "biuf":
        kinds = {"c": "complex", "M": "a date", "m": "a duration", "V": "a record"}
        raise InputError(f"{what} must be a real number, not {kinds.get(array.dtype.kind, 'text')}")
    if np.ma.is_masked(array):
        array = np.ma.filled(array.astype(np.float64), np.nan)
    dtype = np.float32 if array.dtype == np.float32 else np.float64
    points: Points = np.require(array, dtype, ["ALIGNED", "ENSUREARRAY"])
    return points


def _from_objects(array: NDArray[Any], what: str) -> Floats:
    result = np.full(array.shape, np.nan)
    for place, value in np.ndenumerate(array):
        if isinstance(value, Real | Decimal | np.bool_):
            result[place] = value
        elif value is not None and type(value).__name__ != "NAType":  # pandas.NA
            raise InputError(f"{what} must be a real number, not {value!r}", *place[:2])
    return result
