"""How features change along a curve."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from midline import _core
from midline._along.features import Features, Which, features_of, indices_of
from midline._along.positions import Branched, Positions, positions_of
from midline._curves.curve import Projection
from midline._errors import naming
from midline._input import options as _options
from midline._input.arrays import Floats, Names, floats
from midline._input.indexes import require_same_order, require_same_rows
from midline._words import plural

DEFAULT_FDR = 0.05
_FIELDS = ("statistic", "p_value", "q_value", "log10_p", "effect", "amplitude", "peak")


@dataclass(frozen=True, eq=False, repr=False)
class Trends:
    """A smooth trend for each feature, and its test against a flat one.

    Call it with positions to get the trends there.

    Attributes:
        names: The features' names, if they have any.
        statistic: The test's F ratio: about 1 for noise, and 0 for a constant feature.
        p_value: The chance of such a trend if the feature's values were shuffled among the rows.
        q_value: Benjamini and Hochberg's false discovery rate, over the features that vary.
        log10_p: The p-value's logarithm, which still ranks features where that underflows to 0.
        effect: The share of the feature's variance that its trend explains, from 0 to 1.
        amplitude: The trend's highest value less its lowest, in the feature's units.
        peak: The position of the highest value. NaN for a constant feature.
        grid: Evenly spaced positions, from the least to the greatest or once round a loop.
        fitted: The trends there, grid x features.
        df: The trends' degrees of freedom.
        period: The length of the loop, or None.
        rows_used: How many rows have a position and a weight.
        leaf: The label of the lineage's leaf, as text. None if there is none, or it is unknown.
    """

    names: Names | None
    statistic: Floats
    p_value: Floats
    q_value: Floats
    log10_p: Floats
    effect: Floats
    amplitude: Floats
    peak: Floats
    grid: Floats
    fitted: Floats
    df: float
    period: float | None
    rows_used: int
    _coefficients: Floats
    leaf: str | None = None

    def __len__(self) -> int:
        return len(self.p_value)

    def __call__(self, position: ArrayLike, which: Which | None = None) -> Floats:
        """The trends at any positions, with a last axis for the features: all, or `which`.

        Beyond the ends of an open curve they keep their last value.
        """
        at = floats(position, "a position")
        columns = self._coefficients if which is None else self._coefficients[:, self.index(which)]
        periodic = self.period is not None
        values = _core.trends_at(self.grid[0], self.grid[-1], periodic, columns, at.ravel())
        return values.reshape(*at.shape, columns.shape[1])

    def index(self, which: Which) -> list[int]:
        """The indices of features given by name, by index or by a mask."""
        return indices_of(which, self.names, len(self))

    def top(self, count: int | None = 10, *, fdr: float = 1) -> list[Any]:
        """The names, or else the indices, of the clearest trends with a q-value up to `fdr`."""
        best = ranked([self], count, fdr)
        return best if self.names is None else [self.names[index] for index in best]

    def table(self, *, sort: bool = False) -> dict[str, NDArray[Any]]:
        """Columns with a row for each feature, as pandas' or polars' DataFrame takes them.

        With `sort`, the clearest trends come first.
        """
        feature = np.arange(len(self)) if self.names is None else np.array(self.names)
        columns = {"feature": feature, **{name: getattr(self, name) for name in _FIELDS}}
        order = ranked([self], None) if sort else slice(None)
        return {name: values[order] for name, values in columns.items()}

    def __repr__(self) -> str:
        shape = "Periodic trends" if self.period is not None else "Trends"
        where = "" if self.leaf is None else f" on the lineage to {self.leaf}"
        found = int((self.q_value <= DEFAULT_FDR).sum())
        lines = [
            f"{shape} of {plural(len(self), 'feature')} over {plural(self.rows_used, 'row')}"
            f"{where}, df {self.df:.3g}: {found:,} change at a false discovery rate of "
            f"{DEFAULT_FDR:.0%}"
        ]
        rows: list[tuple[str, ...]] = [("feature", "effect", "amplitude", "peak", "q_value")]
        for j in ranked([self], 5):
            numbers = (self.effect[j], self.amplitude[j], self.peak[j], self.q_value[j])
            rows.append((label_of(self, j), *(f"{value:.3g}" for value in numbers)))
        width = max(len(row[0]) for row in rows)
        for name, *cells in rows:
            lines.append(f"  {name:<{width}}" + "".join(f"{cell:>11}" for cell in cells))
        return "\n".join(lines)


def label_of(found: Trends, index: int) -> str:
    return f"feature {index}" if found.names is None else found.names[index]


def ranked(lineages: Sequence[Trends], count: int | None, fdr: float = 1) -> list[int]:
    """The features' indices, by their clearest trend on any of the lineages."""
    log_p = np.min([each.log10_p for each in lineages], axis=0)
    effect = np.max([each.effect for each in lineages], axis=0)
    passed = np.min([each.q_value for each in lineages], axis=0) <= _options.number(fdr, "fdr")
    order = np.lexsort((-effect, log_p))
    most = None if count is None else _options.count(count, "count")
    return [int(index) for index in order[passed[order]][:most]]


@overload
def trends(
    position: Branched,
    features: Any,
    *,
    weights: ArrayLike | None = None,
    df: float | None = None,
    period: float | None = None,
    names: Iterable[str] | None = None,
    threads: int | None = None,
) -> list[Trends]: ...
@overload
def trends(
    position: ArrayLike | Projection,
    features: Any,
    *,
    weights: ArrayLike | None = None,
    df: float | None = None,
    period: float | None = None,
    names: Iterable[str] | None = None,
    threads: int | None = None,
) -> Any: ...
def trends(
    position: ArrayLike | Projection | Branched,
    features: Any,
    *,
    weights: ArrayLike | None = None,
    df: float | None = None,
    period: float | None = None,
    names: Iterable[str] | None = None,
    threads: int | None = None,
) -> Trends | list[Trends]:
    """Smooth every feature against position, and test it against a flat trend.

    The p-values of features that helped to fit the curve are too small: hold those features out.

    Args:
        position: A value for each row, where NaN leaves the row out. Or a `Fit` or a `Projection`,
            which is periodic if its curve is closed. Lineages, or an array with a column for each
            lineage, give a list of `Trends`.
        features: A row for each position: an array, a data frame or a SciPy sparse matrix. CSR and
            CSC are read in place.
        weights: How much each row belongs. Only their ratios matter, and 0 leaves a row out. They
            multiply the weights of a fit or of lineages.
        df: Flexibility, from 2 (a straight line) to 100. By default it grows with the rows, to 12.
        period: The length of a loop, round which positions wrap.
        names: The features' names. By default a data frame's.
        threads: Every core by default. The result does not depend on it.

    Raises:
        InputError: A feature is missing in a row that is used, or there are too few rows.
    """
    require_same_rows(features, position=position, weights=weights)
    require_same_order(position, features, "features")
    rows = positions_of(position, weights, period)
    found = trends_of(rows, features_of(features, names), df, threads)
    return found if rows.branched else found[0]


def trends_of(
    rows: Positions, features: Features, df: float | None, threads: int | None, first: int = 0
) -> list[Trends]:
    """One for each lineage. Messages count those from `first`."""
    matrix = features.for_core()
    flexibility = None if df is None else _options.number(df, "df")
    found = []
    for index in range(rows.position.shape[1]):
        along, belonging = rows.lineage(index)
        with naming(features.names), rows.naming_lineage(index, first):
            fields = _core.trends(
                along, matrix, belonging, flexibility, rows.period, _options.thread_count(threads)
            )
        found.append(
            Trends(names=features.names, period=rows.period, leaf=rows.leaf(index), **fields)
        )
    return found
