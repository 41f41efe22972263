"""Users' options, in the types that the core takes. The core judges their values."""

from collections.abc import Mapping
from enum import Enum
from numbers import Integral, Real
from typing import Any, Literal, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from midline import _core
from midline._errors import InputError
from midline._input.arrays import Floats, is_dask, quoted, vector

Loss: TypeAlias = Literal["robust", "squared"]
Missing: TypeAlias = Literal["error", "drop", "partial"]

DEFAULTS = _core.FitOptions()
DEFAULT_LOSS = cast(Loss, DEFAULTS.loss.name)
DEFAULT_MISSING = cast(Missing, DEFAULTS.missing.name)

# The options of `midline.fit` that the core's FitOptions holds.
_HELD = (
    *("closed", "df", "penalty", "loss", "root", "pin_start", "pin_end", "standardize"),
    *("missing", "max_iter", "tol", "seed", "threads"),
)

_Choice = TypeVar("_Choice", bound=Enum)


def choice(value: object, name: str, choices: type[_Choice]) -> _Choice:
    if not isinstance(value, str) or value not in choices.__members__:
        raise InputError(
            f"must be one of {quoted([*choices.__members__])}, not {value!r}", option=name
        )
    return choices[value]


def flag(value: object, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"must be True or False, not {value!r}", option=name)
    return bool(value)


def number(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputError(f"must be a number, not {value!r}", option=name)
    return float(value)


def count(value: object, name: str, bits: int = 31) -> int:
    """A whole number that fits the core's integer of that many value bits."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"must be a whole number, not {value!r}", option=name)
    whole = int(value)
    if not 0 <= whole < 2**bits:
        raise InputError("is too large" if whole > 0 else "cannot be negative", option=name)
    return whole


def level(value: object) -> float:
    share = number(value, "level")
    if not 0 < share < 1:
        raise InputError(
            f"must be between 0 and 1, such as 0.9 for 90%, not {share:g}", option="level"
        )
    return share


def remember(options: _core.FitOptions) -> dict[str, Any]:
    """The options as arguments of `midline.fit`."""

    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return tuple(value) or None
        return value.name if isinstance(value, Enum) else value

    arguments = {name: plain(getattr(options, name)) for name in _HELD}
    return arguments | {"threads": options.threads or None, "lonlat": options.lonlat is not None}


def recall(remembered: Mapping[str, Any], threads: int | None) -> _core.FitOptions:
    """The reverse of `remember`, with other threads if they are given."""
    options = _core.FitOptions()
    for name in _HELD:
        if (value := remembered[name]) is not None:
            default = getattr(options, name)
            setattr(options, name, type(default)[value] if isinstance(default, Enum) else value)
    if threads is not None:
        options.threads = thread_count(threads)
    return options


def thread_count(threads: int | None) -> int:
    return DEFAULTS.threads if threads is None else count(threads, "threads")


def row_weights(weights: ArrayLike | None, rows: int) -> Floats | None:
    return None if weights is None else vector(weights, "weights", rows, "rows")


def unwrapped(root: Any) -> Any:
    """`np.where(mask)` gives its indices inside a tuple."""
    return root[0] if isinstance(root, tuple) and len(root) == 1 else root


def root_rows(root: ArrayLike, rows: int) -> list[int]:
    """An index, several, or a mask over the rows, as indices."""
    # A Dask mask is computed whole, at one byte a row.
    indices = np.atleast_1d(np.asarray(root) if is_dask(root) else unwrapped(root))
    if indices.dtype == bool and indices.shape == (rows,):
        indices = np.flatnonzero(indices)
    if indices.size == 0:
        raise InputError("selects no row", option="root")
    if indices.ndim != 1 or indices.dtype.kind not in "iu":
        raise InputError("root must be a row index, a list of them, or a mask over the rows")
    return [count(index, "root", bits=64) for index in indices.tolist()]
