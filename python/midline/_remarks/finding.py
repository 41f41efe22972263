"""What the checks of a fit notice, and how it is put into words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from midline import _core
from midline._input.arrays import Names
from midline._input.clusters import Label
from midline._remarks.verdict import Verdict


@dataclass(frozen=True, eq=False, repr=False)
class Finding:
    """Something that a check noticed: a reason to doubt the result, or a note.

    Attributes:
        kind: For a curve, "no_curve", "branching", "root_inside", "underfit", "start_sensitive",
            "smoothing_sensitive", "loop", "gap", "time_conflict", "outliers", "unequal_scales",
            "not_converged", "tied_projections" or "single_point_bend". Lineages add "disconnected",
            "split_cluster", "weak_edge", "scattered_cluster", "mixed_cluster" and
            "unlabelled_branch".
        doubt: True if it makes the result doubtful. False for a note, which leaves it sound. None
            in a result that midline 0.1 saved.
        message: What was found, as a sentence.
        advice: What to try.
        evidence: The measurements behind it, as a dict of numbers.
        rows: The indices of the rows involved. Empty when it concerns the fit as a whole.
        column: The index of the column involved, or None.
        clusters: For lineages, the labels of the clusters involved.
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
    row: Callable[[int], str] | None = None

    def for_core(self, first: int = 0) -> _core.Terms:
        return _core.Terms(self.columns or (), first, self.row)

    def place(self, finding: Finding) -> str:
        """The column and the first few rows that a finding concerns."""
        return _core.place_of(_for_core(finding), self.for_core())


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


def remarks(
    verdict: Verdict | None, findings: Sequence[Finding], warnings: Sequence[str] = ()
) -> _core.Remarks:
    """What the core needs to put them into words."""
    judged = None if verdict is None else verdict.for_core()
    return _core.Remarks(judged, [*map(_for_core, findings)], warnings)


def _for_core(f: Finding) -> _core.Finding:
    evidence, rows = list(f.evidence.items()), f.rows.tolist()
    return _core.Finding(f.kind, f.message, f.advice, evidence, rows, f.column, (), bool(f.doubt))
