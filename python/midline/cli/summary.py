"""What a command tells its user, on standard error. It is plain text: nothing in it is markup."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from midline._curve import Projection, plural
from midline._finding import Finding, brief
from midline._result import Fit
from midline.cli.terms import file_terms
from midline.tables import Column, Selection, Table

_MOST_NAMES = 8
_MOST_WARNINGS = 8


def show(
    selection: Selection,
    rows: Projection,
    written: Sequence[Path],
    quiet: bool,
    more: dict[str, str] | None = None,
    findings: Sequence[Finding] | None = None,
) -> None:
    """`findings` are the fit's own by default. `quiet` hides neither them nor the warnings."""
    if findings is None:
        findings = rows.findings if isinstance(rows, Fit) else ()
    warnings = reading_warnings(selection.table)
    if isinstance(rows, Fit):
        warnings += rows.warnings
        if quiet and not rows.converged and all(f.kind != "not_converged" for f in findings):
            warnings.append(rows.stop_reason)
    lines = []
    if not quiet:
        facts = _facts(selection, rows) | (more or {}) | {"wrote": ", ".join(map(str, written))}
        lines = [f"{name:<9} {value}" for name, value in facts.items() if value]
    for finding in findings:
        lines += brief(finding, file_terms(selection), f"{'finding':<9} ")
    for line in lines + [f"Warning: {warning}" for warning in warnings]:
        print(printable(line), file=sys.stderr)


def printable(line: str) -> str:
    return "".join(c if c.isprintable() else " " for c in line)


def reading_warnings(table: Table) -> list[str]:
    warnings = list(table.warnings)
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [f"and {len(warnings) - _MOST_WARNINGS:,} more like these."]
    return warnings


def _facts(selection: Selection, rows: Projection) -> dict[str, str]:
    table, curve, used = selection.table, rows.curve, set(selection.columns)
    notes = f" ({'; '.join(table.notes)})" if table.notes else ""
    dropped = int(np.isnan(rows.position).sum())
    outliers = int(rows.outlier.sum())
    facts = {
        "read": f"{plural(table.rows, 'row')} from {table.source}{notes}",
        "columns": _names(selection.columns),
        "others": _names([column for column in table.columns if column not in used]),
        "curve": f"{'closed' if curve.closed else 'open'}, length {curve.length:.6g}",
        "outliers": f"{outliers:,}" + (f" ({outliers / table.rows:.1%})" if outliers else ""),
        "dropped": f"{plural(dropped, 'row')} with missing values" if dropped else "",
    }
    if (curve.scale != 1).any():
        facts["curve"] += " (standardised)"
    if isinstance(rows, Fit):
        facts["curve"] += f", df {rows.df:.1f}, {rows.loss} loss"
        facts["explains"] = f"{rows.variance_explained:.1%} of the variance"
        facts["start"] = f"{rows.start}, the best of {len(rows.candidates)}"
        facts["status"] = rows.stop_reason
    return facts


def _names(columns: Sequence[Column]) -> str:
    names = [column.name for column in columns]
    if len(names) <= _MOST_NAMES:
        return ", ".join(names)
    # The last ones are shown too, because a stray column of labels usually comes last.
    return f"{', '.join([*names[:3], '...', *names[-2:]])} ({len(names):,} in all)"
