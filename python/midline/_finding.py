"""What the checks of a fit notice, and how it is put into words."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from midline import _core
from midline._arrays import Names
from midline._clusters import Label
from midline._curve import plural
from midline._verdict import Verdict

_MOST_ROWS = 5
_WIDTH = 100


@dataclass(frozen=True, eq=False, repr=False)
class Finding:
    """Something that a check noticed: a reason to doubt the result, or a note.

    Attributes:
        kind: "underfit", "root_inside", "not_converged", "start_sensitive", "smoothing_sensitive",
            "tied_projections", "single_point_bend", "outliers", "gap", "loop", "branching",
            "no_curve" or "unequal_scales". Lineages also have "disconnected", "split_cluster",
            "weak_edge", "scattered_cluster", "mixed_cluster" and "unlabelled_branch".
        message: What was found, as a sentence.
        advice: What to try.
        evidence: The measurements behind it, by name.
        rows: The indices of the rows involved. Empty when it concerns the fit as a whole.
        column: The index of the column involved, or None.
        clusters: For lineages, the labels of the clusters involved.
        doubt: Whether it makes the result doubtful. A note leaves it sound. None in a result that
            midline 0.1 saved.
    """

    kind: str
    message: str
    advice: str
    evidence: dict[str, float]
    rows: NDArray[np.intp]
    column: int | None
    clusters: tuple[Label, ...] = ()
    doubt: bool | None = None

    def __repr__(self) -> str:
        return f"<Finding {self.kind}: {self.message}>"


class Terms(NamedTuple):
    """What a reader calls the columns and the rows."""

    columns: Names | None
    row: Callable[[int], str] = "row {}".format

    def place(self, finding: Finding) -> str:
        """The column and the first few rows that a finding concerns."""
        parts = []
        if (column := finding.column) is not None:
            parts.append(f'column "{self.columns[column]}"' if self.columns else f"column {column}")
        parts += [self.row(int(row)) for row in finding.rows[:_MOST_ROWS]]
        more = len(finding.rows) - _MOST_ROWS
        return ", ".join(parts) + (f" and {plural(more, 'more row')}" if more > 0 else "")


def from_core(
    findings: Sequence[_core.Finding], labels: Sequence[Label] = ()
) -> tuple[Finding, ...]:
    return tuple(
        Finding(
            f.kind,
            f.message,
            f.advice,
            evidence=dict(f.evidence),
            rows=np.array(f.rows, np.intp),
            column=f.column,
            clusters=tuple(labels[cluster] for cluster in f.clusters),
            doubt=f.doubt,
        )
        for f in findings
    )


def besides(warnings: Sequence[str], findings: Sequence[Finding]) -> list[str]:
    """The warnings that repeat no finding, so that a summary says each thing once."""
    return [text for text in warnings if not any(each.message in text for each in findings)]


def evidence(finding: Finding) -> dict[str, str]:
    """The measurements, for reading."""
    return {name.replace("_", " "): readable(value) for name, value in finding.evidence.items()}


def readable(value: float, digits: int = 3) -> str:
    """At least that many digits, and no exponent for the thousands and millions."""
    return f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e8 else f"{value:,.{digits}g}"


def rank(finding: Finding) -> str:
    """The word that marks it as a doubt or a note."""
    return {True: "doubt", False: "note", None: "finding"}[finding.doubt]


def brief(
    findings: Sequence[Finding], verdict: Verdict | None, terms: Terms, label: str
) -> list[str]:
    """A paragraph for each, to follow the verdict in a summary. `label` formats the rank."""
    lines = []
    for finding in findings:
        place = terms.place(finding)
        see = f" See {place}." if place else ""
        told = verdict is not None and finding.message == verdict.reason
        text = f"as above.{see}" if told else f"{finding.message}{see} {finding.advice}"
        lines += _hang(label.format(rank(finding)), f"{finding.kind}: {text}")
    return lines


def in_full(finding: Finding, terms: Terms) -> list[str]:
    facts = {
        "where": terms.place(finding),
        "evidence": "; ".join(f"{name} {value}" for name, value in evidence(finding).items()),
        "advice": finding.advice,
    }
    lines = _hang("", f"{finding.kind}: {finding.message}")
    for name, text in facts.items():
        lines += _hang(f"  {name:<9} ", text)
    return lines


def _hang(label: str, text: str) -> list[str]:
    indent = " " * len(label)
    return textwrap.wrap(
        text, _WIDTH, initial_indent=label, subsequent_indent=indent, break_on_hyphens=False
    )
