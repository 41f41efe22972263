"""How far the curve and the positions would move with another sample."""

from dataclasses import dataclass
from typing import NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike

from midline import _core
from midline._checks.refitting import DEFAULT_LEVEL, fitted, fitted_points, per_row
from midline._checks.tree_bootstrap import TreeBootstrap, bootstrap_lineages
from midline._curves.curve import Curve, matched, timing_in
from midline._curves.result import Fit
from midline._errors import naming
from midline._input import options as _options
from midline._input.arrays import Data, Floats, Points
from midline._input.times import Timing
from midline._trees.lineages import Lineages
from midline._words import plural

DEFAULT_REPLICATES = _core.default_replicates


class Replicate(NamedTuple):
    """A refitted curve. `offset + slope * position` brings its positions to the fit's scale."""

    curve: Curve
    offset: float
    slope: float


class Band(NamedTuple):
    """A confidence band: a tube round the curve.

    Attributes:
        position: Places along the curve.
        points: The curve at those places, in the data's units.
        radius: The tube's radius there, in the units of a distance.
    """

    position: Floats
    points: Floats
    radius: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap:
    """The curve, fitted again many times with the rows reweighted at random.

    Attributes:
        fit: The `midline.Fit`.
        replicates: The refits. Each has a `curve`, an `offset` and a `slope`, where
            `offset + slope * position` brings its positions to the fit's scale.
    """

    fit: Fit
    replicates: tuple[Replicate, ...]
    _centre: Replicate
    _points: Points
    _threads: int

    def interval(
        self,
        level: float = DEFAULT_LEVEL,
        y: Data | None = None,
        *,
        time: ArrayLike | None = None,
        passes: ArrayLike | None = None,
    ) -> Floats:
        """Give a confidence interval for each row's position, by placing it on every replicate.

        Args:
            level: The confidence, between 0 and 1.
            y: Other rows, as in `midline.Curve.project`. By default the fitted ones.
            time: The times of `y`, as in `midline.Curve.project`.
            passes: The passes of `y`.

        Returns:
            The lower and upper bounds, n x 2, on the fit's scale. A dropped row gets NaN. On a loop
            they lie either side of the position, so they may pass 0 or the length.
        """
        if y is None:
            # The caller's array is not copied, so it may have changed since.
            points = fitted_points(self._points, self.fit, self._threads)
            timing = Timing.remembered(self.fit.options)
        else:
            points, _ = matched(y, "y", self.fit.curve)
            timing = timing_in(y, time, passes, len(points))
        missing = _core.Missing[self.fit.options["missing"]]
        with naming(self.fit.curve.columns):
            return self._in_core().interval(
                points, (None, *timing), _options.level(level), missing, self._threads
            )

    def _of_rows(self, level: float, rows: ArrayLike) -> Floats:
        """The intervals of some of the fitted rows."""
        timing = Timing.remembered(self.fit.options).of_rows(rows)
        return self.interval(level, self._points[np.asarray(rows)], **timing)

    def band(self, level: float = DEFAULT_LEVEL) -> Band:
        """Give a `midline.Band` round the curve.

        Args:
            level: The confidence that it holds the curve, at each position taken alone.
        """
        return Band(*self._in_core().band(_options.level(level)))

    def _in_core(self) -> _core.Bootstrap:
        centre, *others = (
            _core.Replicate(curve._core, offset, slope)
            for curve, offset, slope in (self._centre, *self.replicates)
        )
        return _core.Bootstrap(self.fit.curve._core, centre, others)

    def __repr__(self) -> str:
        return (
            f"<Bootstrap: {plural(len(self.replicates), 'replicate')} "
            f"of a fit to {plural(len(self._points), 'row')}>"
        )


@overload
def bootstrap(
    x: Data, fit: Fit, *, replicates: int = ..., seed: int | None = ..., threads: int | None = ...
) -> Bootstrap: ...
@overload
def bootstrap(
    x: Data,
    fit: Lineages,
    *,
    replicates: int = ...,
    seed: int | None = ...,
    threads: int | None = ...,
) -> TreeBootstrap: ...
def bootstrap(
    x: Data,
    fit: Fit | Lineages,
    *,
    replicates: int = DEFAULT_REPLICATES,
    seed: int | None = None,
    threads: int | None = None,
) -> Bootstrap | TreeBootstrap:
    """Refit with the rows reweighted at random, for intervals on positions and a curve's band.

    The refits follow the fit and the other plausible routes. For lineages, each plausible tree gets
    its share of them.

    Args:
        x: The rows that were fitted, in the same order.
        fit: As in `midline.diagnose`.
        replicates: The number of refits, from 2 to 10,000.
        seed: The fit's by default. The same seed gives exactly the same result.
        threads: The fit's by default. The result does not depend on it.

    Returns:
        A `midline.Bootstrap`, or for lineages a `midline.TreeBootstrap`.

    Raises:
        InputError: `x` is not the fitted data.
    """
    if isinstance(fit, Lineages):
        return bootstrap_lineages(x, fit, replicates, seed, threads)
    points, columns = fitted_points(x, fit, threads), fit.curve.columns
    options = _options.recall(fit.options, threads)
    if seed is not None:
        options.seed = _options.count(seed, "seed", bits=64)
    count = _options.count(replicates, "replicates")
    with naming(columns):
        found = _core.bootstrap(points, fitted(fit), per_row(fit), options, count)
    centre, *others = (
        Replicate(Curve(each.curve, columns), each.offset, each.slope)
        for each in (found.centre, *found.replicates)
    )
    return Bootstrap(fit, tuple(others), centre, points, options.threads)
