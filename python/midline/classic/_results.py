"""What the classic functions return."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from midline import _core
from midline._curves.curve import Curve
from midline._errors import naming
from midline._input.arrays import Data, Floats, Names, table
from midline._input.options import thread_count
from midline._words import plural


@dataclass(frozen=True, eq=False, repr=False)
class Projection:
    """Rows on a curve. Everything but `ord` is in the order of the rows.

    Attributes:
        s: Each row's nearest point on the curve.
        ord: The rows' indices, from the curve's start to its end.
        lambda_: Each row's position. `getattr(result, "lambda")` gives it too.
        dist_ind: Each row's squared distance to the curve.
        dist: The sum of those.
    """

    s: Floats
    ord: NDArray[np.int64]
    lambda_: Floats
    dist_ind: Floats
    dist: float

    def __repr__(self) -> str:
        return f"<classic.Projection of {plural(len(self.s), 'row')}: dist {self.dist:.7g}>"


setattr(Projection, "lambda", property(lambda self: self.lambda_))


class Model(NamedTuple):
    """The curve last projected on and its scale, in the core's terms."""

    degree: int
    centre: list[float]
    points: Floats
    places: Floats
    lambda_: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Projection):
    """What `midline.classic.principal_curve` returns.

    It also has `s`, `ord`, `lambda_`, `dist_ind` and `dist`, as a `midline.classic.Projection`
    does.

    Attributes:
        converged: Whether `dist` settled within `maxit` iterations.
        num_iterations: How many were made.
        columns: The columns' names, if the data had any.
    """

    converged: bool
    num_iterations: int
    columns: Names | None
    _model: Model

    def predict(self, x: Data, *, threads: int | None = None) -> Projection:
        """Project new rows, with `lambda_` on this fit's scale. No row's result depends on another.

        Args:
            x: The rows.
            threads: None uses every core. The result does not depend on it.

        Returns:
            A `midline.classic.Projection`.
        """
        points, names = table(x, "x", self.columns)
        with naming(names):
            return Projection(**_core.predict(*self._model, points, thread_count(threads)))

    @cached_property
    def curve(self) -> Curve:
        """The polyline through `s` in the order `ord`, as a `midline.Curve` to draw or to save."""
        return Curve(_core.Curve.polyline(self.s[self.ord], False), self.columns)

    def __repr__(self) -> str:
        status = "converged" if self.converged else "not converged"
        return (
            f"<classic.Fit of {plural(len(self.s), 'row')}: dist {self.dist:.7g}, "
            f"{status} after {plural(self.num_iterations, 'iteration')}>"
        )


@dataclass(frozen=True, eq=False)
class Step:
    """One iteration, as the `callback` of `midline.classic.principal_curve` is given it.

    Attributes:
        iteration: Its number. 0 is the start, which has only a `projection`.
        previous_lambda: The positions that were smoothed against, in the order of the rows.
        smoothed: The smoothed columns, in ascending order of those positions.
        approximation: The `approx_points` vertices, if that option is on.
        projection: The `midline.classic.Projection` of the rows on the new curve.
    """

    iteration: int
    previous_lambda: Floats | None
    smoothed: Floats | None
    approximation: Floats | None
    projection: Projection
