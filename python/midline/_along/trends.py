"""How features change along a curve."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from numpy.typing import ArrayLike

from midline import _core
from midline._along.evidence import Evidence
from midline._along.features import Which
from midline._along.positions import Branched
from midline._along.study import Study, study_of
from midline._curves.curve import Projection
from midline._errors import InputError, naming
from midline._input import options as _options
from midline._input.arrays import Floats, Names, floats
from midline._words import plural


class TrendBand(NamedTuple):
    """The edges of the trends' bands: grid x features."""

    lower: Floats
    upper: Floats


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Trends(Evidence):
    """A smooth trend for each feature, and its test against a flat one.

    Call it with positions to get the trends there. They are at the mean of any covariates.

    Attributes:
        effect: The share of the feature's variance that its trend explains, from 0 to 1. With
            covariates, it is the share of what they leave.
        amplitude: The trend's highest value less its lowest, in the feature's units.
        peak: The position of the highest value. NaN for a constant feature.
        grid: Evenly spaced positions, from the least to the greatest or once round a loop.
        fitted: The trends there, grid x features.
        standard_error: Their standard errors. With samples, these allow for how samples differ.
        error_df: The degrees of freedom of those.
        df: The trends' degrees of freedom.
        period: The length of the loop, or None.
        leaf: The label of the lineage's leaf, as text. None if there is none, or it is unknown.
        group: The label of the group, as text, or None.
    """

    COLUMNS: ClassVar[Names] = (*Evidence.COLUMNS, "amplitude", "peak")

    amplitude: Floats
    peak: Floats
    grid: Floats
    fitted: Floats
    df: float
    period: float | None
    _coefficients: Floats
    standard_error: Floats | None = None
    error_df: float | None = None
    leaf: str | None = None
    group: str | None = None

    def __call__(self, position: ArrayLike, which: Which | None = None) -> Floats:
        """The trends at any positions, with a last axis for the features: all, or `which`.

        Beyond the ends of an open curve they keep their last value.
        """
        at = floats(position, "a position")
        columns = self._coefficients if which is None else self._coefficients[:, self.index(which)]
        periodic = self.period is not None
        values = _core.trends_at(self.grid[0], self.grid[-1], periodic, columns, at.ravel())
        return values.reshape(*at.shape, columns.shape[1])

    def band(self, level: float = 0.95, which: Which | None = None) -> TrendBand:
        """A confidence interval for the trends at each point of `grid`: of all, or of `which`.

        It takes the positions as known, and does not allow for what smoothing takes off a peak.
        """
        if self.standard_error is None or self.error_df is None:
            raise InputError("midline 0.1 stored no standard errors. Compute the trends again")
        chosen = slice(None) if which is None else self.index(which)
        factor = _core.band_factor(_options.number(level, "level"), self.error_df)
        fitted, half = self.fitted[:, chosen], factor * self.standard_error[:, chosen]
        return TrendBand(fitted - half, fitted + half)

    def __repr__(self) -> str:
        shape = "Periodic trends" if self.period is not None else "Trends"
        where = "" if self.leaf is None else f" on the lineage to {self.leaf}"
        where += "" if self.group is None else f" in group {self.group}"
        subject = (
            f"{shape} of {plural(len(self), 'feature')} over {plural(self.rows_used, 'row')}"
            f"{where}, df {self.df:.3g}"
        )
        return self._described(subject, "change", ("effect", "amplitude", "peak", "q_value"))


def trends(
    position: ArrayLike | Projection | Branched,
    features: Any,
    covariates: Any = None,
    samples: Any = None,
    *,
    groups: Any = None,
    depth: ArrayLike | bool | None = None,
    fitted_to: Which | bool | None = None,
    weights: ArrayLike | None = None,
    df: float | None = None,
    period: float | None = None,
    names: Iterable[str] | None = None,
    threads: int | None = None,
) -> Any:
    """Smooth every feature against position, and test it against a flat trend.

    Args:
        position: A value for each row, where NaN leaves the row out. Or a `Fit` or a `Projection`,
            which is periodic if its curve is closed. Or lineages, or an array with a column for
            each lineage.
        features: A row for each position: an array, a data frame or a SciPy sparse matrix. CSR and
            CSC are read in place.
        covariates: What else the features may follow, such as batch: one column, or several in a
            data frame or a dict. Labels have a level each, and numbers a slope.
        samples: The donor or replicate of each row. These are then the units of evidence.
        groups: A label for each row on one curve, such as its genotype. Each gets its own trends.
        depth: Each row's total count or size factor, which features may follow in any smooth way.
            True reads it from the features.
        fitted_to: The features from which the positions were computed, as through a PCA: names,
            indices, a mask, True for all or False for none. Each fold of them is tested along the
            positions that the others give, so that no feature's noise vouches for it.
        weights: How much each row belongs. Only their ratios matter, and 0 leaves a row out. They
            multiply the weights of a fit or of lineages.
        df: Flexibility, from 2 (a straight line) to 100. By default it grows with the rows, to 12.
        period: The length of a loop, round which positions wrap.
        names: The features' names. By default a data frame's.
        threads: Every core by default. The result does not depend on it.

    Returns:
        `Trends`, or a list with one for each lineage or group.

    Raises:
        InputError: A value is missing in a row that is used, or there are too few rows or samples.
    """
    study = study_of(
        position,
        features,
        weights=weights,
        period=period,
        names=names,
        covariates=covariates,
        depth=depth,
        fitted_to=fitted_to,
        groups=groups,
        samples=samples,
        df=df,
        threads=threads,
    )
    found = trends_of(study)
    return found if study.rows.branched or groups is not None else found[0]


def trends_of(study: Study) -> list[Trends]:
    """One for each lineage or group."""
    rows, groups, facts = study.rows, study.group_labels, study.facts
    with naming(study.features.names):
        sides = _core.trends(study.for_core(groups))
    return [
        Trends(
            period=rows.period,
            leaf=rows.leaf(k if groups is None else 0),
            group=None if groups is None else groups.names[k],
            **facts,
            **fields,
        )
        for k, fields in enumerate(sides)
    ]
