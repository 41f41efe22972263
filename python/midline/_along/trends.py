"""How features change along a curve."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, overload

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
    """What `midline.trends` returns: each feature's smooth trend, and its test against a flat one.

    The trends are given at the mean of any covariates. Print the result for the clearest features,
    and for what the tests allow for.

    Attributes:
        names: The features' names, or None.
        statistic: The test's F ratio: about 1 for noise, and 0 for a constant feature.
        p_value: The chance of so clear a change where there is none. 1 for a constant feature.
        q_value: Benjamini and Hochberg's false discovery rate, over the features that vary. Each
            lineage or group has its own.
        log10_p: The p-value's logarithm, which still ranks features where that underflows to 0.
        effect: The share of the feature's variance, beyond the covariates, that its trend explains.
            Noise gets a little over `df / rows_used`.
        amplitude: The trend's highest value less its lowest, in the feature's units.
        peak: The position of the highest value, or NaN for a constant feature. This and the
            amplitude are taken only where there are rows.
        grid: 101 evenly spaced positions, from the least to the greatest or once round a loop.
        fitted: The trends there, grid x features.
        standard_error: Their standard errors. With `samples`, these allow for how samples differ.
        error_df: The degrees of freedom of those errors.
        df: The trends' degrees of freedom.
        period: The length of the loop, or None.
        leaf: The label of the lineage's leaf as text, or None. It names the lineage in pictures.
        group: The label of the group as text, or None.
        rows_used: How many rows took part.
        adjusted_for: The covariates' names, with "depth" and "samples" if those were given.
        cross_fitted: How many features were tested along positions computed without them.
        ranks_only: True if the features may have made the positions, and the tests could not allow
            for that. The p-values of any that did are too small, and serve only to rank them. See
            the argument `fitted_to`.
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
        """`found(position)` gives the trends at any positions, with a last axis for the features.

        Args:
            position: A number, or an array of any shape. Past an open end, a trend keeps its last
                value.
            which: Only these features: names, indices or a mask.
        """
        at = floats(position, "a position")
        columns = self._coefficients if which is None else self._coefficients[:, self.index(which)]
        periodic = self.period is not None
        values = _core.trends_at(self.grid[0], self.grid[-1], periodic, columns, at.ravel())
        return values.reshape(*at.shape, columns.shape[1])

    def band(self, level: float = 0.95, which: Which | None = None) -> TrendBand:
        """Give a confidence interval for the trends at each point of `grid`.

        It takes the positions as known, and does not allow for what smoothing takes off a peak.

        Args:
            level: The confidence, between 0 and 1.
            which: Only these features: names, indices or a mask.

        Returns:
            A named tuple of `lower` and `upper`, each grid x features.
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


# An array may have one column or several, so its type does not tell the result's.
@overload
def trends(
    position: Branched,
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
) -> list[Trends]: ...
@overload
def trends(
    position: Projection,
    features: Any,
    covariates: Any = None,
    samples: Any = None,
    *,
    groups: None = None,
    depth: ArrayLike | bool | None = None,
    fitted_to: Which | bool | None = None,
    weights: ArrayLike | None = None,
    df: float | None = None,
    period: float | None = None,
    names: Iterable[str] | None = None,
    threads: int | None = None,
) -> Trends: ...
@overload
def trends(
    position: ArrayLike | Projection,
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
) -> Any: ...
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
    """Smooth every feature, such as a gene, against position, and test it against a flat trend.

    Trends are fitted to the values as given, so normalise counts first. There may be 1,000
    covariates, labels of covariates and samples in all.

    Args:
        position: A value for each row, where NaN leaves the row out. Or a `midline.Fit` or
            `midline.Projection`, whose trends are periodic if its curve is closed. Or
            `midline.Lineages`, or an array with a column for each lineage.
        features: A row for each position, and up to 10 million columns: an array, a data frame or a
            SciPy sparse matrix. A sparse matrix is never made dense.
        covariates: What else the features may follow, such as batch: one column, or several in a
            data frame or a dict. Labels get a level each, and so do up to 20 different whole
            numbers. Other numbers get a slope, and the test also allows for steps in them.
        samples: The donor or replicate of each row. A change must then stand out from how the
            samples differ.
        groups: A label for each row on one curve, such as its genotype. Each of up to 50 groups
            gets its own trends, in the order of their categories or else sorted. A row with no
            label is left out.
        depth: Each row's total count or size factor, to adjust for. True reads it from the
            features, if there are 100 or more and they are raw, normalised or scaled counts.
        fitted_to: The features from which the positions were computed, as through a PCA: names,
            indices, a mask, True for all or False for none. A curve bends towards their noise, so
            each is tested along positions that the others give. Without this argument, or with 1 to
            19 such features, the result is `ranks_only`.
        weights: How much each row counts. Only their ratios matter, and 0 leaves a row out. They
            multiply the weights of a fit or of lineages.
        df: Flexibility, from 2 (a straight line) to 100. For n rows the default is 2.2 n^0.2, up to
            12. Raise it for narrow peaks.
        period: The length of a loop, round which positions wrap.
        names: The features' names. By default a data frame's.
        threads: None uses every core. The result does not depend on it.

    Returns:
        A `midline.Trends`, or a list with one for each lineage or group.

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
