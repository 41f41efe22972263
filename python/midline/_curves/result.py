"""What a fit returns."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, cast

import numpy as np

from midline import _core
from midline._curves.criterion import Criterion
from midline._curves.curve import Curve, Projection, describe_rows, offsets_of, require_computed
from midline._curves.profile import Profile, profile_of
from midline._input.arrays import Floats, Names
from midline._input.options import Loss
from midline._remarks import finding as _finding
from midline._remarks import verdict as _verdict
from midline._remarks.finding import Finding, Terms
from midline._remarks.verdict import Judged, Verdict

Stop: TypeAlias = Literal["converged", "max_iter", "stalled"]


@dataclass(frozen=True, eq=False)
class Candidate:
    """The curve that one start led to, as listed in a fit's `candidates`.

    Attributes:
        name: The start's name.
        curve: Its last `midline.Curve`.
        df: That curve's degrees of freedom.
        residual: As in `midline.Criterion`. All candidates are measured on the same sample of the
            rows, under the winner's penalty and loss.
        roughness: As in `midline.Criterion`.
        total: As in `midline.Criterion`.
        score: The penalised negative log-likelihood per row. Lower is better.
        converged: Whether its descent met the stopping rule.
        dropped_early: Whether it fell behind early, and so was not tried with other smoothing.
    """

    name: str
    curve: Curve
    df: float
    residual: float
    roughness: float
    total: float
    score: float
    converged: bool
    dropped_early: bool


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Projection, Judged):
    """What `midline.fit` returns: a curve, where the rows lie on it, and how far to trust it.

    It is also a `midline.Projection`. Results for the rows are NumPy arrays in their order, even if
    the data was a data frame. A fit can be pickled.

    Attributes:
        curve: The `midline.Curve`.
        position: For each row, the length along the curve to its nearest point, from 0 to
            `curve.length`. NaN for a row that was dropped.
        distance: The Euclidean distance to that point.
        offset: The same, positive to the left of the curve. None unless there are two columns, or
            the curve is on the globe.
        outlier: Whether the row is far beyond the scatter around its position.
        index: The rows' pandas index, if they had one.
        verdict: The `midline.Verdict`. `trust`, `stability`, `reason` and `advice` are its parts.
        findings: Each `midline.Finding`: the doubts, gravest first, and then the notes.
        warnings: Sentences about anything that did not go as asked, such as a `df` that could not
            be met. Each is also issued as a `midline.FitWarning`.
        df: Flexibility as degrees of freedom. A straight line has 2.
        penalty: The weight of roughness in the criterion. Infinite for a straight line.
        loss: "robust" or "squared".
        criterion: The `midline.Criterion` that was reached.
        trace: The criterion's total at the start of the final descent, then after each iteration.
            It never rises.
        stop: Why the descent ended: "converged", "max_iter" or "stalled".
        variance_explained: One minus the weighted squared distances over the total sum of squares.
        start: The name of the winning start.
        candidates: A `midline.Candidate` for each start: the winner, then the others from best to
            worst.
        weights: The weights that it was fitted with, or None.
        options: The other arguments. `midline.fit(x, fit.weights, **fit.options)` repeats the fit.
    """

    df: float
    penalty: float
    loss: Loss
    criterion: Criterion
    trace: Floats
    stop: Stop
    variance_explained: float
    start: str
    candidates: tuple[Candidate, ...]
    warnings: tuple[str, ...]
    findings: tuple[Finding, ...]
    weights: Floats | None
    options: dict[str, Any]
    # A pickle from midline 0.1 lacks this, and takes the default.
    verdict: Verdict | None = None

    @property
    def converged(self) -> bool:
        """Whether the stopping rule was met."""
        return self.stop == "converged"

    @property
    def iterations(self) -> int:
        """The number of iterations of the final descent."""
        return len(self.trace) - 1

    @property
    def stop_reason(self) -> str:
        """Why the descent ended, as a sentence."""
        return _core.describe_stop(_core.Stop[self.stop], self.iterations)

    def profile(self, count: int | None = None) -> Profile:
        """Measure the curve's points, curvature, width and density at even steps along it.

        Args:
            count: The number of steps. By default there are enough to follow every bend.

        Returns:
            A `midline.Profile`.
        """
        require_computed(self)
        return profile_of(self.curve, self.position, self.distance, self.weights, count)

    def __repr__(self) -> str:
        facts = _core.FitFacts(
            self.curve._core,
            describe_rows(self),
            self.df,
            self.penalty,
            _core.Loss[self.loss],
            self.variance_explained,
            self.start,
            len(self.candidates),
            _core.Stop[self.stop],
            self.iterations,
            self.options["closed"] is None,
        )
        said = _finding.remarks(self.verdict, self.findings, self.warnings)
        return facts.summary(said, Terms(self.curve.columns).for_core())


def from_core(fit: _core.Fit, weights: Floats | None, options: dict[str, Any], index: Any) -> Fit:
    columns = options["columns"]
    rows, criterion, loss = fit.rows, fit.criterion, cast(Loss, fit.loss.name)
    return Fit(
        curve=Curve(fit.curve, columns, _core.Origin(fit.df, fit.penalty, fit.loss)),
        position=rows.position,
        distance=rows.distance,
        outlier=rows.outlier,
        offset=offsets_of(rows),
        df=fit.df,
        penalty=fit.penalty,
        loss=loss,
        criterion=Criterion(criterion.residual, criterion.roughness, criterion.total),
        trace=np.array(fit.trace),
        stop=cast(Stop, fit.stop.name),
        variance_explained=fit.variance_explained,
        start=fit.start,
        candidates=tuple(_candidate(candidate, columns) for candidate in fit.candidates),
        warnings=tuple(fit.warnings),
        findings=_finding.from_core(fit.findings),
        weights=weights,
        options=options,
        index=index,
        verdict=_verdict.from_core(fit.verdict),
    )


def _candidate(candidate: _core.Candidate, columns: Names | None) -> Candidate:
    return Candidate(
        name=candidate.name,
        curve=Curve(candidate.curve, columns),
        df=candidate.df,
        residual=candidate.criterion.residual,
        roughness=candidate.criterion.roughness,
        total=candidate.criterion.total,
        score=candidate.score,
        converged=candidate.converged,
        dropped_early=candidate.dropped_early,
    )
