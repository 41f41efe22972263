"""Whether a fit can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from midline import _core, _finding, _options
from midline._arrays import Data, Names
from midline._curve import Curve, plural
from midline._errors import naming
from midline._finding import Finding, Terms, readable
from midline._refitting import fitted, fitted_points
from midline._result import Fit


@dataclass(frozen=True, eq=False)
class Refit:
    """The same rows fitted again, under the fit's scaling, weights, loss and stopping rule.

    Attributes:
        name: The start's name. The fit itself is "fit".
        curve: Where it ended up.
        penalty, df: Its smoothness.
        residual, roughness, total: The criterion on the rows that the refits used.
        score: Penalised negative log-likelihood per row. Lower is better.
        converged: Whether its descent met the stopping rule.
        path_difference: The mean distance between its curve and the fit's, as a multiple of the
            rows' RMS distance from the fit, or of 0.5% of its length if that is larger. Below 0.5
            the two are much the same.
        order_agreement: The size of the rank correlation between its positions and the fit's.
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
        return self.curve.length


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """What the checks of a fit found.

    Attributes:
        fit: The fit that was checked.
        findings: The reasons for doubt, gravest first. Empty when there is none.
        starts: The fit, then each automatic start and perturbation under its penalty.
        smoothing: The fit's curve under a range of penalties, from the heaviest down.
        rows_used: The number of rows that the refits used.
    """

    fit: Fit
    findings: tuple[Finding, ...]
    starts: tuple[Refit, ...]
    smoothing: tuple[Refit, ...]
    rows_used: int

    def __repr__(self) -> str:
        return "\n".join(describe(self, Terms(self.fit.curve.columns)))


def diagnose(x: Data, fit: Fit, *, threads: int | None = None) -> Diagnosis:
    """Refit from other starts and with other smoothing, and look for reasons to doubt `fit`.

    Args:
        x: The rows that were fitted.
        fit: Their fit, which remembers its weights and options.
        threads: As for the fit by default. The result does not depend on it.

    Raises:
        InputError: `x` is not the fitted data.
    """
    points, columns = fitted_points(x, fit, threads), fit.curve.columns
    with naming(columns):
        found = _core.diagnose(
            points, fitted(fit), fit.weights, _options.recall(fit.options, threads)
        )
    return Diagnosis(
        fit=fit,
        findings=_finding.from_core(found.findings),
        starts=tuple(_refit(refit, columns) for refit in found.starts),
        smoothing=tuple(_refit(refit, columns) for refit in found.smoothing),
        rows_used=found.rows_used,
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


def verdict(diagnosis: Diagnosis) -> str:
    count = len(diagnosis.findings)
    return f"{plural(count, 'reason') if count else 'No check found a reason'} to doubt this curve"


def kinds_by_row(diagnosis: Diagnosis) -> NDArray[Any]:
    """For each row, the kinds of the findings that involve it, with spaces between."""
    kinds = np.full(len(diagnosis.fit.position), "", object)
    for finding in diagnosis.findings:
        earlier = kinds[finding.rows]
        kinds[finding.rows] = np.where(earlier == "", "", earlier + " ") + finding.kind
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


def describe(diagnosis: Diagnosis, terms: Terms) -> list[str]:
    """The verdict, the findings and both tables, as lines of plain text."""
    lines = [f"{verdict(diagnosis)}."]
    for finding in diagnosis.findings:
        lines += ["", *_finding.in_full(finding, terms)]
    rows = plural(diagnosis.rows_used, "row")
    lines += ["", f"Starts, refitted on {rows} under the fit's penalty"]
    lines += _table(diagnosis.starts, sweep=False)
    lines += ["", "Smoothing", *_table(diagnosis.smoothing, sweep=True), ""]
    lines += [
        "group: refits that reach the same curve. Q and score: lower is better.",
        "path: distance from the fit over the rows' scatter, or 0.5% of the length if larger.",
        "order: rank correlation with the fit.",
    ]
    if not all(refit.converged for refit in (*diagnosis.starts, *diagnosis.smoothing)):
        lines.append("*: not converged.")
    return lines


def _table(refits: Sequence[Refit], sweep: bool) -> list[str]:
    body = [cells(refit, sweep) for refit in refits]
    rows = [list(row) for row in body[:1]] + [list(row.values()) for row in body]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(["", row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
        for row in rows
    ]
