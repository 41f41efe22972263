"""The smoothers: on their own, and as `principal_curve` passes them to the core."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from midline import _core
from midline._errors import FitWarning, InputError
from midline._input.arrays import Floats, floats, quoted, vector
from midline._input.options import count, flag, number, row_weights

Function: TypeAlias = Callable[..., ArrayLike]
_Builtin: TypeAlias = _core.SmoothSpline | _core.Lowess | _core.PeriodicLowess
_Check: TypeAlias = Callable[[object, str], object]


def _optional(check: _Check) -> _Check:
    return lambda value, name: None if value is None else check(value, name)


_SPLINE: dict[str, _Check] = {
    "df": _optional(number),
    "spar": _optional(number),
    "lambda_": _optional(number),
    "cv": flag,
    "df_offset": number,
    "penalty": number,
    "all_knots": flag,
    "nknots": _optional(count),
    "tol": _optional(number),
}
_LOWESS: dict[str, _Check] = {"f": number, "iter": count, "delta": _optional(number)}
_BUILTIN: dict[str, tuple[type[_Builtin], dict[str, _Check]]] = {
    "smooth_spline": (_core.SmoothSpline, _SPLINE),
    "lowess": (_core.Lowess, _LOWESS),
    "periodic_lowess": (_core.PeriodicLowess, _LOWESS),
}


def smooth_spline(position: ArrayLike, xj: ArrayLike, /, **options: Any) -> Floats:
    """R's `smooth.spline` of `xj` against `position`, in ascending order of position.

    Args:
        position: One for each row, in any order.
        xj: One column, or a matrix of them.
        **options: The first given of `lambda_`, `spar` and `df` (5) sets the smoothness. `df=None`
            chooses it by generalised cross-validation, or by leave-one-out with `cv=True`. `w` has
            a weight for each row. `all_knots`, `nknots`, `tol`, `df_offset` and `penalty` are R's.
    """
    return _smooth("smooth_spline", position, xj, options)


def lowess(position: ArrayLike, xj: ArrayLike, /, **options: Any) -> Floats:
    """R's `lowess` of `xj` against `position`, in ascending order of position.

    Args:
        position: One for each row, in any order.
        xj: One column, or a matrix of them.
        **options: R's `f` (2/3), `iter` (3) and `delta`.
    """
    return _smooth("lowess", position, xj, options)


def periodic_lowess(position: ArrayLike, xj: ArrayLike, /, **options: Any) -> Floats:
    """Lowess round a loop, where `f` is 0.6 by default.

    The arguments are as in `midline.classic.lowess`.
    """
    return _smooth("periodic_lowess", position, xj, options)


smoother_functions: Mapping[str, Callable[..., Floats]] = MappingProxyType(
    {"smooth_spline": smooth_spline, "lowess": lowess, "periodic_lowess": periodic_lowess}
)


def for_core(
    smoother: str | Function, options: Mapping[str, Any], rows: int
) -> tuple[_Builtin | Callable[[Floats, Floats], Floats], Floats | None]:
    """The smoother with its options set, and the weights that are among them."""
    if callable(smoother):

        def call(position: Floats, column: Floats) -> Floats:
            values = smoother(position, column, **options)
            return vector(values, "the smoother's result", rows, "rows")

        return call, None

    name = _full_name(smoother)
    kind, checks = _BUILTIN[name]
    known = [*checks, "w"] if name == "smooth_spline" else [*checks]
    if unknown := [key for key in options if key not in known]:
        raise InputError(f"{name} has no option {quoted(unknown)}. It has {quoted(known)}")
    result = kind()
    for key in checks.keys() & options.keys():
        setattr(result, key, checks[key](options[key], key))
    return result, row_weights(options.get("w"), rows)


def warn_of(messages: Sequence[str], stacklevel: int) -> None:
    for message in messages:
        warnings.warn(message, FitWarning, stacklevel=stacklevel + 1)


def _full_name(name: object) -> str:
    """As in R, a dot stands for an underscore, and the start of a name is enough."""
    for full in _BUILTIN:
        if isinstance(name, str) and name and full.startswith(name.replace(".", "_")):
            return full
    raise InputError(f"smoother must be a function or one of {quoted([*_BUILTIN])}, not {name!r}")


def _smooth(name: str, position: ArrayLike, xj: ArrayLike, options: Mapping[str, Any]) -> Floats:
    values = floats(xj, "xj")
    if values.ndim not in (1, 2):
        raise InputError(f"xj must be a column or a matrix, not shape {values.shape}")
    rows = len(values)
    smoothed, messages = _core.smooth(
        vector(position, "position", rows, "rows"),
        values[:, None] if values.ndim == 1 else values,
        *for_core(name, options, rows),
    )
    warn_of(messages, stacklevel=3)
    return smoothed.reshape(values.shape)
