"""What a command tells its user, on standard error. It is plain text: nothing in it is markup."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from midline._curves.curve import Projection
from midline._curves.result import Fit
from midline._remarks.finding import Terms, remarks
from midline._trees.lineages import Lineages, lineage_facts
from midline._trees.tree import Assignment, facts_of, on_no_lineage
from midline._words import plural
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
    said, verdict = remarks(None, ()), None
    if isinstance(rows, Fit | Lineages):
        said, verdict = remarks(rows.verdict, rows.findings, rows.warnings), rows.verdict
    lines = []
    if verdict and not judged and not (quiet and verdict.trust == "sound"):
        lines.append(str(verdict))
    if not quiet:
        facts = _facts(selection, rows) | (more or {}) | {"wrote": ", ".join(map(str, written))}
        lines += [f"{name:<9} {value}" for name, value in facts.items() if value]
    if not judged:
        lines += said.describe(file_terms(selection).for_core(), 0, 10).splitlines()
    warnings = reading_warnings(selection.table) + said.other_warnings()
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
        facts["start"] = rows.start + f", the best of {len(rows.candidates)}" * (
            rows.start != "time"
        )
        facts["status"] = rows.stop_reason
    if isinstance(rows, Assignment) and (off := int(on_no_lineage(rows).sum())):
        facts["outliers"] += f", of which {off:,} on no lineage"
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
    if curve.lonlat:
        text = f"{text.rpartition(' ')[0]} {curve.length:,.1f} m"
    if (curve.scale != 1).any():
        text += " (standardised)"
    if isinstance(rows, Fit):
        text += f", df {rows.df:.1f}, {rows.loss} loss"
    return {"curve": text}


def _tree_facts(rows: Assignment) -> dict[str, str]:
    facts = lineage_facts(rows) if isinstance(rows, Lineages) else facts_of(rows)
    scaled = {"lengths": "standardised"} if (rows.curves[0].scale != 1).any() else {}
    return dict(facts.describe(Terms(None).for_core(first=1))) | scaled


def _names(columns: Sequence[Column]) -> str:
    names = [column.name for column in columns]
    if len(names) <= _MOST_NAMES:
        return ", ".join(names)
    # The last ones are shown too, because a stray column of labels usually comes last.
    return f"{', '.join([*names[:3], '...', *names[-2:]])} ({len(names):,} in all)"
