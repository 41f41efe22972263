"""Whether a fit can be trusted."""

from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from midline import _core
from midline._checks.refitting import fitted, fitted_points, per_row
from midline._checks.table import table
from midline._checks.tree_diagnose import TreeDiagnosis, diagnose_lineages
from midline._curves.curve import Curve
from midline._curves.result import Fit
from midline._errors import naming
from midline._input import options as _options
from midline._input.arrays import Data, Names
from midline._remarks import finding as _finding
from midline._remarks import verdict as _verdict
from midline._remarks.finding import Finding, Terms, remarks
from midline._remarks.verdict import Judged, Verdict
from midline._trees.lineages import Lineages
from midline._words import plural, readable


@dataclass(frozen=True, eq=False)
class Refit:
    """The same rows fitted again, under the fit's scaling, weights, loss and stopping rule.

    Attributes:
        name: The start's name. The fit itself is "fit".
        curve: The `midline.Curve` that it reached.
        penalty: The weight of roughness.
        df: Its degrees of freedom.
        residual: As in `midline.Criterion`, on the rows that the refits used.
        roughness: As in `midline.Criterion`.
        total: As in `midline.Criterion`.
        score: The penalised negative log-likelihood per row. Lower is better.
        converged: Whether its descent met the stopping rule.
        path_difference: The mean distance between its curve and the fit's. The unit is the rows'
            RMS distance from the fit, or 0.5% of the fit's length if that is larger. Below 0.5 the
            two are much the same.
        order_agreement: The absolute rank correlation between its positions and the fit's.
        group: Refits that reach the same curve share a number. The fit's is 0.
    """

    name: str
    curve: Curve
    penalty: float
    df: float
    residual: float
    roughness: float
    total: float
    score: float
    converged: bool
    path_difference: float
    order_agreement: float
    group: int

    @property
    def length(self) -> float:
        """The length of its curve."""
        return self.curve.length


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis(Judged):
    """Why a fit has its verdict. Print it for the findings and the tables of refits.

    Attributes:
        fit: The `midline.Fit` that was checked.
        verdict: Its `midline.Verdict`. `trust`, `stability`, `reason` and `advice` are its parts.
        findings: Each `midline.Finding`: the doubts, gravest first, and then the notes. There may
            be more notes than the fit has.
        starts: A `midline.Refit` for the fit, then for each other route that the search found,
            under the fit's penalty. Routes that only wind about inside the cloud are left out.
        smoothing: A `midline.Refit` for each of a range of penalties, from the heaviest down.
        rows_used: The number of rows that the refits used.
    """

    fit: Fit
    findings: tuple[Finding, ...]
    starts: tuple[Refit, ...]
    smoothing: tuple[Refit, ...]
    rows_used: int
    verdict: Verdict

    def describe(self, terms: Terms) -> list[str]:
        """The verdict, the findings and both tables, as lines of plain text."""
        lines = remarks(self.verdict, self.findings).explain(terms.for_core()).splitlines()
        rows = plural(self.rows_used, "row")
        lines += ["", f"Starts, refitted on {rows} under the fit's penalty"]
        lines += table([cells(refit, sweep=False) for refit in self.starts])
        lines += ["", "Smoothing", *table([cells(refit, sweep=True) for refit in self.smoothing])]
        lines += [
            "",
            "group: refits that reach the same curve. Q and score: lower is better.",
            "path: distance from the fit over the rows' scatter, or 0.5% of the length if larger.",
            "order: rank correlation with the fit.",
        ]
        if not all(refit.converged for refit in (*self.starts, *self.smoothing)):
            lines.append("*: not converged.")
        return lines

    def __repr__(self) -> str:
        return "\n".join(self.describe(Terms(self.fit.curve.columns)))


@overload
def diagnose(x: Data, fit: Fit, *, threads: int | None = None) -> Diagnosis: ...
@overload
def diagnose(x: Data, fit: Lineages, *, threads: int | None = None) -> TreeDiagnosis: ...
def diagnose(
    x: Data, fit: Fit | Lineages, *, threads: int | None = None
) -> Diagnosis | TreeDiagnosis:
    """Explain the verdict of a fit or of lineages, and show what else the rows might have given.

    A curve is refitted from other starts and with other smoothing. Lineages are refitted along each
    of their plausible trees.

    Args:
        x: The rows that were fitted, in the same order.
        fit: Their `midline.Fit` or `midline.Lineages`, whose weights and options are used again.
            Lineages that midline 0.1 saved must first be fitted again.
        threads: The fit's by default. The result does not depend on it.

    Returns:
        A `midline.Diagnosis`, or for lineages a `midline.TreeDiagnosis`.

    Raises:
        InputError: `x` is not the fitted data. It names the first row that differs.
    """
    if isinstance(fit, Lineages):
        return diagnose_lineages(x, fit, threads)
    points, columns = fitted_points(x, fit, threads), fit.curve.columns
    with naming(columns):
        found = _core.diagnose(
            points,
            fitted(fit),
            per_row(fit),
            fit.options["starts"] or (),
            _options.recall(fit.options, threads),
        )
    return Diagnosis(
        fit=fit,
        findings=_finding.from_core(found.findings),
        starts=tuple(_refit(refit, columns) for refit in found.starts),
        smoothing=tuple(_refit(refit, columns) for refit in found.smoothing),
        rows_used=found.rows_used,
        verdict=_verdict.from_core(found.verdict),
    )


def _refit(refit: _core.Refit, columns: Names | None) -> Refit:
    return Refit(
        name=refit.name,
        curve=Curve(refit.curve, columns),
        penalty=refit.penalty,
        df=refit.df,
        residual=refit.criterion.residual,
        roughness=refit.criterion.roughness,
        total=refit.criterion.total,
        score=refit.score,
        converged=refit.converged,
        path_difference=refit.path_difference,
        order_agreement=refit.order_agreement,
        group=refit.group,
    )


def rows_of(finding: Finding, fit: Fit | Lineages) -> NDArray[np.intp]:
    """The rows that a finding lists, or else those of its clusters."""
    if len(finding.rows) or isinstance(fit, Fit):
        return finding.rows
    return np.flatnonzero(np.isin(fit.codes, [fit.labels.index(k) for k in finding.clusters]))


def kinds_by_row(diagnosis: Diagnosis | TreeDiagnosis) -> NDArray[Any]:
    """For each row, the kinds of the findings that involve it, with spaces between."""
    kinds = np.full(len(diagnosis.fit.position), "", object)
    for kind in dict.fromkeys(finding.kind for finding in diagnosis.findings):
        own = [rows_of(f, diagnosis.fit) for f in diagnosis.findings if f.kind == kind]
        rows = np.concatenate(own)
        earlier = kinds[rows]
        kinds[rows] = np.where(earlier == "", "", earlier + " ") + kind
    return np.ma.array(kinds, mask=kinds == "")


def cells(refit: Refit, sweep: bool) -> dict[str, str]:
    """A refit's row of a table, by heading."""
    mark = "" if refit.converged else "*"
    if sweep:
        first = {"penalty": f"{readable(refit.penalty)}{' (fit)' * (refit.name == 'fit')}{mark}"}
    else:
        first = {"start": refit.name + mark}
    return first | {
        "group": str(refit.group),
        "df": f"{refit.df:.1f}",
        "residual": readable(refit.residual, 5),
        "roughness": readable(refit.roughness, 4),
        "Q": readable(refit.total, 5),
        "score": f"{refit.score:.3f}",
        "length": readable(refit.length, 4),
        "path": f"{refit.path_difference:.2f}",
        "order": f"{refit.order_agreement:.3f}",
    }
