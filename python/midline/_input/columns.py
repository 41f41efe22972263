"""Which columns of a user's table are the coordinates."""

import re
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from midline import _core
from midline._errors import FitWarning, InputError, naming
from midline._input.arrays import (
    Data,
    Names,
    Points,
    column_names,
    is_dask,
    labels_of,
    quoted,
    require_columns,
)
from midline._input.clusters import as_label, name_of
from midline._input.matrices import matrix_of
from midline._input.options import flag

_ROWS_COMPARED = 1000
_WAY_OUT = "To leave it out, list the coordinates in columns="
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


class OnGlobe(NamedTuple):
    """The options that say whether two columns are longitude and latitude."""

    lonlat: bool | None = False
    standardize: bool = False

    def among(self, names: Sequence[Any] | None) -> _core.LonLat | None:
        said = None if self.lonlat is None else flag(self.lonlat, "lonlat")
        texts = [str(name) for name in names or ()]
        return _core.find_lonlat(texts, said, flag(self.standardize, "standardize"))

    def by_name(self) -> "OnGlobe":
        """The same, but never taking the first two for want of names."""
        return OnGlobe(None) if self.lonlat else self

    def pair(self, names: Sequence[str]) -> Names | None:
        """Their names, in the order of the table."""
        found = self.among(names)
        if found is None or len(names) < 2:
            return None
        return tuple(names[j] for j in sorted((found.longitude, found.latitude)))


def column_or_values(x: Any, given: Any, what: str) -> Any:
    """Text names a column of `x`."""
    if not isinstance(given, str):
        return given
    if (present := labels_of(x)) is None:
        raise InputError(
            f"{what} names the column {quoted([given])}, but x has no named columns. "
            f"Pass the {'times' if what == 'time' else 'labels'} themselves, one for each row"
        )
    require_columns(present, (given,), "x")
    return x[given]


def named_points(
    x: Data, columns: Sequence[str] | None, *besides: Any, globe: OnGlobe | None = None
) -> tuple[Points, Names | None]:
    """The named `columns`, or else all that neither name the rows nor hold one of `besides`.

    On the globe, those are the longitude and the latitude alone.
    """
    if columns is not None:
        names = column_names(columns, len(columns))
        points, _ = matrix_of(x, "x", names)
        return points, column_names(names, points.shape[1])
    labels = labels_of(x)
    try:
        points, found = matrix_of(x, "x", _coordinates(x, labels or [], besides, globe))
    except InputError as error:
        if error.column_name is not None:
            error.cause += f". {_WAY_OUT}"
        raise
    if labels is not None:
        check_coordinates(x, points, found, _WAY_OUT)
    return points, found


def names_rows(name: str, column: Any) -> bool:
    if not _core.may_name_rows(name):
        return False
    values = np.asarray(column.head(_ROWS_COMPARED) if is_dask(column) else column)
    return _core.names_rows(name, values.astype(float) if values.dtype.kind in "biuf" else None)


def check_coordinates(x: Any, points: Points, names: Names | None, way_out: str) -> None:
    """Refuse a row counter, and warn of an identifier. Dask's are judged by type, unread."""
    if not is_dask(points):
        with naming(names):
            _core.refuse_row_counters(points)
    for index, name in enumerate(names if names and len(names) > 1 else ()):
        if (
            _IDENTIFIER.fullmatch(name) and x.dtypes[name].kind in "iu"
            if is_dask(points)
            else is_identifier(name, points[:, index])
        ):
            doubt = f"column {quoted([name])} looks like an identifier, yet is used as a coordinate"
            warnings.warn(f"{doubt}. {way_out}", FitWarning, stacklevel=4)


def _coordinates(
    x: Any, labels: list[Any], besides: Sequence[Any], globe: OnGlobe | None
) -> Names | None:
    """None if they are all."""
    if not all(isinstance(label, str) for label in labels) or len(set(labels)) < len(labels):
        return None
    if globe is not None and (pair := globe.by_name().pair(labels)):
        return pair
    given = [] if is_dask(x) else [np.asarray(each) for each in besides if each is not None]
    kept = tuple(
        name
        for name in labels
        if not (_core.may_name_rows(name) and names_rows(name, x[name]))
        and not any(_holds(np.asarray(x[name]), values) for values in given)
        and not any(_is_lazy_column(x, name, each) for each in besides)
    )
    kept = (globe and globe.pair(kept)) or kept
    return kept if 0 < len(kept) < len(labels) else None


def _is_lazy_column(x: Any, name: str, values: Any) -> bool:
    """Whether the values are that very column of a Dask frame, found without reading either."""
    if not (is_dask(x) and is_dask(values)):
        return False
    return bool(x[name].__dask_tokenize__() == values.__dask_tokenize__())


def _holds(column: Any, values: Any) -> bool:
    """Whether the values are that column, perhaps converted to text or categories."""
    if column.shape != values.shape:
        return False
    some = slice(None, None, len(column) // _ROWS_COMPARED + 1)
    pairs = zip(map(as_label, column[some]), map(as_label, values[some]), strict=True)
    return all(a == b or name_of(a, [b]) == str(b) for a, b in pairs)
