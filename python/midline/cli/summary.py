"""What a command tells its user, on standard error. It is plain text: nothing in it is markup."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from midline._curve import Projection, plural
from midline._finding import besides, brief
from midline._lineages import Lineages, describe_clusters, describe_edges, describe_status
from midline._result import Fit
from midline._tree import Assignment, describe_paths, on_no_lineage
from midline._verdict import headline
from midline.cli.terms import file_terms
from midline.tables import Column, Selection, Table
from midline.tables.roles import is_label

_MOST_NAMES = 8
_MOST_ROOTS = 3
_MOST_WARNINGS = 8


def show(
    selection: Selection,
    rows: Projection | Assignment,
    written: Sequence[Path],
    quiet: bool,
    more: dict[str, str] | None = None,
    judged: bool = False,
) -> None:
    """`judged`: the caller has told the verdict and the findings.

    `quiet` hides the facts and a sound verdict, and neither the findings nor the warnings.
    """
    findings, verdict = (
        (rows.findings, rows.verdict) if isinstance(rows, Fit | Lineages) else ((), None)
    )
    warnings = reading_warnings(selection.table)
    if isinstance(rows, Fit | Lineages):
        warnings += besides(rows.warnings, findings)
    untold = all(finding.kind != "not_converged" for finding in findings)
    if isinstance(rows, Fit | Lineages) and quiet and not rows.converged and untold:
        warnings.append(rows.stop_reason if isinstance(rows, Fit) else describe_status(rows))
    lines = [] if judged or (quiet and verdict and verdict.trust == "sound") else headline(verdict)
    if not quiet:
        facts = _facts(selection, rows) | (more or {}) | {"wrote": ", ".join(map(str, written))}
        lines += [f"{name:<9} {value}" for name, value in facts.items() if value]
    if not judged:
        lines += brief(findings, verdict, file_terms(selection), "{:<9} ")
    for line in lines + [f"Warning: {warning}" for warning in warnings]:
        print(printable(line), file=sys.stderr)


def printable(line: str) -> str:
    return "".join(c if c.isprintable() else " " for c in line)


def reading_warnings(table: Table) -> list[str]:
    warnings = list(table.warnings)
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [f"and {len(warnings) - _MOST_WARNINGS:,} more like these."]
    return warnings


def _facts(selection: Selection, rows: Projection | Assignment) -> dict[str, str]:
    table, used = selection.table, set(selection.columns)
    notes = f" ({'; '.join(table.notes)})" if table.notes else ""
    dropped = int(np.isnan(rows.distance).sum())
    outliers = int(rows.outlier.sum())
    facts = {
        "read": f"{plural(table.rows, 'row')} from {table.source}{notes}",
        "columns": _names(selection.columns),
        "others": _names([column for column in table.columns if column not in used]),
        **(_tree_facts(rows) if isinstance(rows, Assignment) else _curve_facts(rows)),
        "outliers": f"{outliers:,}" + (f" ({outliers / table.rows:.1%})" if outliers else ""),
        "dropped": f"{plural(dropped, 'row')} with missing values" if dropped else "",
    }
    if isinstance(rows, Fit):
        facts["root"] = _root(table, rows.options.get("root") or ())
        facts["explains"] = f"{rows.variance_explained:.1%} of the variance"
        facts["start"] = f"{rows.start}, the best of {len(rows.candidates)}"
        facts["status"] = rows.stop_reason
    if isinstance(rows, Assignment) and (off := int(on_no_lineage(rows).sum())):
        facts["outliers"] += f", of which {off:,} on no lineage"
    if isinstance(rows, Lineages):
        facts["status"] = describe_status(rows)
    return facts


def _root(table: Table, rows: Sequence[int]) -> str:
    """The rows by their numbers from 1, and their ids."""
    if not rows:
        return ""
    shown = [f"{row + 1}" for row in rows[:_MOST_ROOTS]]
    if (label := next(filter(is_label, table.columns), None)) is not None:
        ids = table.text(label)
        shown = [f"{number} ({ids[row]})" for number, row in zip(shown, rows, strict=False)]
    more = f" and {len(rows) - len(shown):,} more" * (len(rows) > len(shown))
    return f"row{'s' * (len(rows) > 1)} {', '.join(shown)}{more}"


def _curve_facts(rows: Projection) -> dict[str, str]:
    curve = rows.curve
    chosen = " to suit the data" * (isinstance(rows, Fit) and rows.options["closed"] is None)
    text = f"{'closed' if curve.closed else 'open'}{chosen}, length {curve.length:.6g}"
    if (curve.scale != 1).any():
        text += " (standardised)"
    if isinstance(rows, Fit):
        text += f", df {rows.df:.1f}, {rows.loss} loss"
    return {"curve": text}


def _tree_facts(rows: Assignment) -> dict[str, str]:
    facts = describe_paths(rows.tree, rows.weights, first=1)
    if (rows.curves[0].scale != 1).any():
        facts.append(("lengths", "standardised"))
    if isinstance(rows, Lineages):
        facts = [("clusters", describe_clusters(rows)), *facts, *describe_edges(rows)]
    return dict(facts)


def _names(columns: Sequence[Column]) -> str:
    names = [column.name for column in columns]
    if len(names) <= _MOST_NAMES:
        return ", ".join(names)
    # The last ones are shown too, because a stray column of labels usually comes last.
    return f"{', '.join([*names[:3], '...', *names[-2:]])} ({len(names):,} in all)"
