"""How features differ between lineages, or between groups along one curve."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from midline import _core
from midline._along.evidence import Evidence
from midline._along.features import Which
from midline._along.positions import Branched, lineage_name
from midline._along.study import Study, study_of
from midline._curves.curve import Projection
from midline._errors import naming
from midline._input.arrays import Floats, Names
from midline._words import plural

Where: TypeAlias = Literal["all", "fork", "end"]

_PLACES = {"all": "", "fork": " after the fork", "end": " at their ends"}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparison(Evidence):
    """What `midline.compare` returns: for each feature, a test of whether the sides differ.

    Attributes:
        sides: The lineages that were compared, by their leaves, or the groups.
        where: The stretch that was compared: "all", "fork" or "end".
        effect: The first side less the second, on average over that stretch, in the feature's
            units. With more sides it is the gap between the highest and the lowest, and is positive
            if the highest comes first. Trends that cross can differ with an effect near 0.
        higher: The name of the side that is highest on average, or "" for a constant feature.
        lower: That of the lowest.
        levels: How far each side lies above the mean of them all, features x sides.
        names: The features' names, or None.
        statistic: The test's F ratio: about 1 for noise.
        p_value: The chance of so clear a difference where the sides share one trend.
        q_value: Benjamini and Hochberg's false discovery rate, over the features that vary.
        log10_p: The p-value's logarithm.
        rows_used: How many rows took part.
        adjusted_for: As in `midline.Trends`.
        cross_fitted: As in `midline.Trends`.
        ranks_only: As in `midline.Trends`.
    """

    COLUMNS: ClassVar[Names] = (*Evidence.COLUMNS, "higher", "lower")

    sides: Names
    higher: NDArray[Any]
    lower: NDArray[Any]
    levels: Floats
    where: str

    def __repr__(self) -> str:
        subject = (
            f"{' against '.join(self.sides)}{_PLACES[self.where]}, in "
            f"{plural(len(self), 'feature')} over {plural(self.rows_used, 'row')}"
        )
        sides = ("higher", "lower") if len(self.sides) > 2 else ("higher",)
        return self._described(subject, "differ", ("effect", *sides, "q_value"))


def compare(
    position: ArrayLike | Projection | Branched,
    features: Any,
    where: Where = "all",
    *,
    groups: Any = None,
    lineage: Any = None,
    covariates: Any = None,
    samples: Any = None,
    depth: ArrayLike | bool | None = None,
    fitted_to: Which | bool | None = None,
    weights: ArrayLike | None = None,
    df: float | None = None,
    period: float | None = None,
    names: Iterable[str] | None = None,
    threads: int | None = None,
) -> Comparison:
    """Find the features that differ between lineages, or between groups along one curve.

    These are the sides of the comparison, and there may be up to 50. Each feature is tested against
    one trend that they all share. Rows on the lineages' common trunk take no part.

    Args:
        position: `midline.Lineages`, or an array with a column for each lineage. With `groups`, the
            positions on one curve.
        where: "all" compares lineages at equal positions, from their fork to the end of the
            shorter, without stretching them to one length. "fork" takes the first third of that.
            "end" compares the last quarter of each lineage's own stretch, however far along it
            lies.
        groups: A label for each row, such as its genotype. Groups are compared wherever they
            overlap. A row with no label is left out.
        lineage: Only these lineages, in this order, each by its leaf's label or its number from 0.

    The other arguments are as in `midline.trends`.

    Returns:
        A `midline.Comparison`.

    Raises:
        InputError: The sides have too few rows or samples, or a covariate tells them apart.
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
    return comparison_of(replace(study, rows=study.rows.only(lineage)), where)


def comparison_of(study: Study, where: str) -> Comparison:
    rows, groups = study.rows, study.group_labels
    with naming(study.features.names):
        fields = _core.compare(study.for_core(groups), str(where))
    numbered = tuple(lineage_name(number + study.first, None) for number in rows.lineages)
    sides = (rows.leaves or numbered) if groups is None else groups.names
    for name in ("higher", "lower"):
        fields[name] = np.array([*sides, ""], object)[fields[name]]
    return Comparison(sides=sides, where=where, **study.facts, **fields)
