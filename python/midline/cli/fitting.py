"""Turns the fitting options, which speak of columns, ids and files, into a call of `fit`."""

import math
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import midline
from midline._errors import FitWarning, InputError
from midline._input.arrays import Floats, Names, Points
from midline._input.columns import OnGlobe
from midline._reference import record_space
from midline.cli.inputs import in_file_terms, load_curve, loadings_of
from midline.cli.options import Coordinates, Fitting, Running
from midline.cli.progress import progress_bar
from midline.cli.roots import root_rows
from midline.cli.timing import TimeColumns
from midline.tables import Column, Selection, Table, read_table, select, select_for_curve
from midline.tables.roles import numbers_of
from midline.tables.table import listed, quote

_START_NAMES = ("pca", "clusters", "tree", "graph", "perturbed")


def fit_table(
    table: Table,
    coordinates: Coordinates,
    fitting: Fitting,
    running: Running,
    run: Callable[..., midline.Fit] = midline.fit,
) -> tuple[Selection, midline.Fit]:
    timing = TimeColumns.of(table, fitting.time, fitting.passes, coordinates.ignore)
    selection = select(
        table,
        coordinates.columns or (),
        coordinates.ignore or (),
        [*timing.used, *([] if fitting.weights is None else [table.find(fitting.weights)])],
        "the weights, time or passes" if timing.used else "the weights",
        OnGlobe(fitting.lonlat, fitting.standardize),
    )
    arguments = fit_arguments(selection, fitting) | timing.arguments()
    if not arguments.keys() & {"time", "root", "pin_start", "pin_end"}:
        arguments["root"] = table.default_root()
    with (
        in_file_terms(selection),
        progress_bar(running.quiet) as progress,
        warnings.catch_warnings(action="ignore", category=FitWarning),  # the summary shows them
    ):
        fit = run(
            selection.points,
            missing=coordinates.missing.value,
            threads=running.threads,
            progress=progress,
            **arguments,
        )
    record_space(fit.curve, selection.points, loadings_of(selection))
    return selection, fit


def columns_used(table: Table, *names: str | None) -> list[Column]:
    """Those that options name, which the output keeps."""
    return [table.find(name) for name in names if name]


def fit_arguments(selection: Selection, fitting: Fitting) -> dict[str, Any]:
    """The keyword arguments of `midline.fit` that the user has set."""
    table = selection.table
    names = selection.names if table.has_header else None
    arguments = {
        "columns": names,
        "weights": None if fitting.weights is None else read_weights(table, fitting.weights),
        "closed": fitting.closed,
        "lonlat": fitting.lonlat,
        "df": fitting.df,
        "penalty": fitting.penalty,
        "loss": fitting.loss.value,
        "starts": [_start(text, selection, names) for text in _starts(fitting)] or None,
        "root": root_rows(table, fitting.root) if fitting.root else None,
        "pin_start": _point(fitting.pin_start, "--pin-start", selection),
        "pin_end": _point(fitting.pin_end, "--pin-end", selection),
        "standardize": fitting.standardize,
        "max_iter": fitting.max_iter,
        "tol": fitting.tol,
        "seed": fitting.seed,
    }
    return {name: value for name, value in arguments.items() if value is not None}


def start_files(fitting: Fitting) -> list[Path]:
    """The files that --start names."""
    files = [Path(text) for text in _starts(fitting) if text not in _START_NAMES]
    for file in files:
        if not file.exists():
            raise InputError(
                f"--start {quote(str(file))} is neither a file nor one of {listed(_START_NAMES)}."
            )
    return files


def _starts(fitting: Fitting) -> list[str]:
    starts = []
    for text in fitting.start or ():
        names = [name.strip().lower() for name in text.split(",")]
        starts += names if set(names) <= set(_START_NAMES) else [text]
    return starts


def _start(text: str, selection: Selection, names: Names | None) -> str | midline.Curve | Points:
    if text in _START_NAMES:
        return text
    if text.lower().endswith(".json"):
        return load_curve(Path(text))
    with read_table(Path(text)) as table:
        vertices = select_for_curve(table, names, len(selection.columns))
        with in_file_terms(vertices):
            midline.Curve.polyline(vertices.points)  # so that a fault is reported in this file
        return vertices.points


def read_weights(table: Table, name: str) -> Points:
    column = table.find(name)
    numbers_of(table, column)  # refuses a column of anything else
    weights = table.matrix([column])[:, 0]
    if (bad := np.asarray(np.flatnonzero(~np.isfinite(weights) | (weights < 0)))).size:
        cause = "a weight must be a finite number, 0 or more. 0 leaves the row out of the fit."
        raise table.error(cause, int(bad[0]), column)
    return weights


def _point(text: str | None, flag: str, selection: Selection) -> Floats | None:
    if text is None:
        return None
    try:
        values = [float(part) for part in text.strip("()[] ").replace(",", " ").split()]
    except ValueError:
        values = []
    if len(values) != len(selection.columns) or not all(map(math.isfinite, values)):
        raise InputError(
            f"{flag} needs a number for each of {listed(selection.names)}, with decimal points "
            f"and commas between the numbers, not {quote(text)}."
        )
    return np.array(values)
