"""The penalised criterion Q of any curve."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from midline import _core
from midline._curves.curve import Curve, matched
from midline._errors import naming
from midline._input.arrays import Data
from midline._input.indexes import require_same_rows
from midline._input.options import (
    DEFAULT_MISSING,
    Missing,
    choice,
    number,
    row_weights,
    thread_count,
)


@dataclass(frozen=True)
class Criterion:
    """What a fit minimises: how far the rows lie from the curve, plus a penalty on its bends.

    Attributes:
        residual: The weighted sum of the rows' squared distances. The robust loss limits those of
            far rows.
        roughness: The integral of squared curvature over the curve's length.
        total: `residual + penalty * roughness`. A straight line adds nothing at any penalty.
    """

    residual: float
    roughness: float
    total: float


def criterion(
    x: Data,
    curve: Curve,
    penalty: float,
    weights: ArrayLike | None = None,
    *,
    missing: Missing = DEFAULT_MISSING,
    threads: int | None = None,
) -> Criterion:
    """Score any curve on the rows of `x`, under the squared loss.

    Args:
        x: The rows. Columns are matched as in `midline.Curve.project`.
        curve: A `midline.Curve`.
        penalty: The weight of roughness, in units of length cubed.
        weights: One for each row. 2 counts as a repeated row.
        missing: As in `midline.fit`.
        threads: As in `midline.fit`.

    Returns:
        A `midline.Criterion`.
    """
    if not isinstance(curve, Curve):
        raise TypeError("curve must be a Curve, such as fit.curve or Curve.spline(points)")
    points, columns = matched(x, "x", curve)
    require_same_rows(x, weights=weights)
    with naming(columns):
        found = _core.criterion(
            points,
            curve._core,
            number(penalty, "penalty"),
            row_weights(weights, len(points)),
            choice(missing, "missing", _core.Missing),
            thread_count(threads),
        )
    return Criterion(found.residual, found.roughness, found.total)
