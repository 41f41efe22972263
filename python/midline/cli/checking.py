"""What `midline diagnose` and `midline report` need of a table and its fit."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import midline
from midline._checks.bootstrap import DEFAULT_REPLICATES
from midline._checks.refitting import DEFAULT_LEVEL
from midline._errors import InputError
from midline._report.colors import MOST_COLORS
from midline._report.source import Source
from midline.cli import summary
from midline.cli.inputs import in_file_terms
from midline.cli.options import Resampling, Running
from midline.cli.picture import color_values
from midline.cli.terms import file_terms, label_column
from midline.tables import Column, Selection, Table
from midline.tables.roles import earlier_results, is_label, split_names


def resample(
    selection: Selection,
    fit: midline.Fit | midline.Lineages,
    resampling: Resampling,
    running: Running,
) -> tuple[midline.Bootstrap | midline.TreeBootstrap, float]:
    """The bootstrap, and the level to ask of it."""
    replicates = resampling.replicates or DEFAULT_REPLICATES
    with in_file_terms(selection):
        refits = midline.bootstrap(
            selection.points, fit, replicates=replicates, threads=running.threads
        )
    return refits, resampling.level or DEFAULT_LEVEL


def color_columns(table: Table, given: Sequence[str] | None) -> list[Column]:
    columns = [table.find(name) for name in split_names(table, given or ())]
    if len(columns) > MOST_COLORS:
        raise InputError(f"--color takes {MOST_COLORS} columns at most, not {len(columns):,}.")
    return columns


def source(selection: Selection, title: str | None, colors: list[Column], command: str) -> Source:
    table = selection.table
    taken = {*selection.columns, *earlier_results(table)}
    offered = colors or [c for c in table.columns if c not in taken and not is_label(c)]
    ids = None if (column := label_column(table)) is None else table.text(column)
    name = Path(table.source).name
    return Source(
        title=title or name,
        terms=file_terms(selection),
        colors={column.name: color_values(table, column) for column in offered[:MOST_COLORS]},
        command=command,
        colored=bool(colors),
        label=lambda row: f"row {row + 1} of the data" if ids is None else ids[row],
        facts={"table": name + (f" ({'; '.join(table.notes)})" if table.notes else "")},
        warnings=summary.reading_warnings(table),
    )


def command(table: Path, out: Path, given: Mapping[str, Any], groups: Sequence[Any]) -> str:
    """The command with the options that differ from their defaults, to run beside the table."""
    values = {
        field.name: value
        for group in groups
        for field in fields(group)
        if (value := getattr(group, field.name)) != field.default
    }
    words = ["midline", "report", table.name, "-o", out.name]
    for name, value in (values | dict(given)).items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif value is not None:
            for item in value if isinstance(value, list) else [value]:
                words += [f"--{flag}", str(item)]
    return shlex.join(words)
