"""Which columns of a user's table are the coordinates."""

import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from midline import _core
from midline._errors import FitWarning, InputError, naming
from midline._input.arrays import Data, Names, Points, column_names, is_dask, labels_of, quoted
from midline._input.clusters import as_label, name_of
from midline._input.matrices import matrix_of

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


def named_points(
    x: Data, columns: Sequence[str] | None, *besides: Any
) -> tuple[Points, Names | None]:
    """The named `columns`, or else all that neither name the rows nor hold one of `besides`."""
    if columns is not None:
        names = column_names(columns, len(columns))
        points, _ = matrix_of(x, "x", names)
        return points, column_names(names, points.shape[1])
    labels = labels_of(x)
    try:
        points, found = matrix_of(x, "x", _coordinates(x, labels or [], besides))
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


def _coordinates(x: Any, labels: list[Any], besides: Sequence[Any]) -> Names | None:
    """None if they are all."""
    if not all(isinstance(label, str) for label in labels) or len(set(labels)) < len(labels):
        return None
    given = [] if is_dask(x) else [np.asarray(each) for each in besides if each is not None]
    kept = tuple(
        name
        for name in labels
        if not (_core.may_name_rows(name) and names_rows(name, x[name]))
        and not any(_holds(np.asarray(x[name]), values) for values in given)
    )
    return kept if 0 < len(kept) < len(labels) else None


def _holds(column: Any, values: Any) -> bool:
    """Whether the values are that column, perhaps converted to text or categories."""
    pairs = zip(map(as_label, column[:_ROWS_COMPARED]), map(as_label, values.flat), strict=False)
    return column.shape == values.shape and all(
        a == b or name_of(a, [b]) == str(b) for a, b in pairs
    )
