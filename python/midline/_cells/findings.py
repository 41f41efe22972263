"""Findings as tables, and back. Rows are only counted, as their indices do not follow a subset."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from midline._cells.records import texts
from midline._input.clusters import Label
from midline._remarks.finding import Finding


def findings_table(findings: Sequence[Finding]) -> Any:
    columns: dict[str, Any] = {
        name: texts(getattr(finding, name) for finding in findings)
        for name in ("kind", "message", "advice")
    }
    columns["cells"] = np.array([len(finding.rows) for finding in findings], int)
    if all(finding.doubt is not None for finding in findings):
        columns["doubt"] = np.array([finding.doubt for finding in findings], bool)
    return pd.DataFrame(columns)


def tree_findings_table(findings: Sequence[Finding]) -> Any:
    """With the clusters and the evidence as JSON, since a cell of the table holds one value."""
    return findings_table(findings).assign(
        clusters=texts(json.dumps([str(label) for label in f.clusters]) for f in findings),
        evidence=texts(json.dumps(f.evidence) for f in findings),
    )


def stored_tree_findings(table: Any, labels: Mapping[str, Label]) -> tuple[Finding, ...]:
    """`labels` has each cluster's label by its text."""
    return tuple(
        Finding(
            row.kind,
            row.message,
            row.advice,
            evidence=json.loads(row.evidence),
            rows=np.empty(0, np.intp),
            column=None,
            clusters=tuple(labels[text] for text in json.loads(row.clusters)),
            doubt=bool(row.doubt) if "doubt" in table else None,
        )
        for row in table.itertuples()
    )
