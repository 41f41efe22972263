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
    """Where one start ended up.

    Attributes:
        name: The start's name.
        curve: Its last curve.
        df: That curve's degrees of freedom.
        residual, roughness, total: The criterion on the rows of the search, under the winner's
            penalty and loss.
        score: Penalised negative log-likelihood per row. Lower is better.
        converged: Whether its descent met the stopping rule.
        dropped_early: It lost the race, and was not tried at other amounts of smoothing.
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
    """A fitted curve, and the projection of the fitted rows onto it.

    Attributes:
        curve, position, distance, offset, outlier, projected: As `curve.project(x)` gives them,
            with the times and passes if there were any.
        df: Flexibility as degrees of freedom. A straight line has 2.
        penalty: The weight of roughness in the criterion. Infinite for a straight line.
        loss: "robust" or "squared".
        criterion: The criterion's residual, roughness and total.
        trace: The total at the start of the final descent, then after each iteration.
        stop: Why the descent ended: "converged", "max_iter" or "stalled".
        variance_explained: One minus the squared distances over the total sum of squares.
        start: The name of the winning start.
        candidates: Every start tried: the winner, then the others from best to worst.
        warnings: Sentences about anything that did not go as asked.
        findings: The doubts, gravest first, and then the notes. `diagnose` looks for more notes.
        weights, options: What it was fitted with. `midline.fit(x, weights, **options)` repeats it.
        verdict: How far to trust it. `trust`, `stability`, `reason` and `advice` are its parts.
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
        """The curve's points, curvature, width and density at `count` even steps along it.

        By default there are enough to follow every bend.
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
