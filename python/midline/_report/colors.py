"""The columns that a report's reader may colour the rows by."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from midline._errors import InputError
from midline._input.arrays import Data, Frame, labels_of, require_columns
from midline._input.indexes import require_same_rows

Colors: TypeAlias = ArrayLike | Mapping[str, ArrayLike] | Frame | Sequence[str]

# Each adds up to 53 kB to the file.
MOST_COLORS = 20


def named_colors(color: Colors | None, x: Data, rows: int) -> dict[str, NDArray[Any]]:
    """A user's `color`, as a value for each row by name."""
    columns = {} if color is None else _columns(color, x, rows)
    if len(columns) > MOST_COLORS:
        raise InputError(
            f"color has {len(columns):,} columns. A report takes {MOST_COLORS} at most"
        )
    for values in columns.values():
        require_same_rows(x, color=values)
    found = {str(name): np.asanyarray(values) for name, values in columns.items()}
    for name, values in found.items():
        if values.shape != (rows,):
            raise InputError(
                f'"{name}" must have a value for each of the {rows} rows to colour them by, '
                f"not shape {values.shape}"
            )
    return found


def _columns(color: Any, x: Any, rows: int) -> Mapping[Any, Any]:
    if isinstance(color, Mapping):
        return color
    if (labels := labels_of(color)) is not None:
        return {label: color[label] for label in labels}
    names = [color] if isinstance(color, str) else color
    listed = isinstance(names, list | tuple) and (len(names) != rows or isinstance(color, str))
    if not listed or not all(isinstance(name, str) for name in names):
        return {getattr(color, "name", None) or "color": color}
    if (labels := labels_of(x)) is None:
        raise InputError(
            f"color must have a value for each of the {rows} rows. It can name columns only if x "
            "is a data frame"
        )
    require_columns([str(label) for label in labels], tuple(names), "x")
    return {name: x[name] for name in names}
