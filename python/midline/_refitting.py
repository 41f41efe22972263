"""Hands a fit back to the core, with the rows and the options that it came from."""

import numpy as np

from midline import _core
from midline._arrays import Data, Points
from midline._curve import matched, plural, require_computed
from midline._errors import InputError
from midline._result import Fit

# As a share of the length. It allows for a fit that was pickled on another processor.
_ROUNDING = 1e-7
_WAY_OUT = "Pass the rows that were fitted, unchanged and in the same order"


def fitted_points(x: Data, fit: Fit, threads: int | None) -> Points:
    """The rows of `x`, checked to be the fitted ones by projecting them again."""
    if not isinstance(fit, Fit):
        kind = "a classic fit" if hasattr(fit, "lambda_") else type(fit).__name__
        raise TypeError(f"fit must be what midline.fit returned, not {kind}")
    require_computed(fit)
    points, _ = matched(x, "x", fit.curve)
    if len(points) != len(fit.position):
        raise InputError(
            f"x has {plural(len(points), 'row')}, but the fit has {len(fit.position):,}. {_WAY_OUT}"
        )
    rows = fit.curve.project(
        points,
        missing="partial" if fit.options["missing"] == "partial" else "drop",
        threads=fit.options["threads"] if threads is None else threads,
    )
    same = np.ones(len(points), bool)
    for now, then in ((rows.position, fit.position), (rows.distance, fit.distance)):
        same &= np.isclose(now, then, _ROUNDING, _ROUNDING * fit.curve.length, equal_nan=True)
    if not same.all():
        raise InputError(
            f"x is not the data of this fit: it differs in {plural(int((~same).sum()), 'row')}, "
            f"of which this is the first. {_WAY_OUT}",
            int(same.argmin()),
        )
    return points


def fitted(fit: Fit) -> _core.Fitted:
    return _core.Fitted(fit.curve._core, fit.penalty, _core.Stop[fit.stop])
