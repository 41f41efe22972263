"""Turns the options of `midline lineages`, which speak of columns and ids, into a call."""

import re
import warnings
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

import midline
from midline._errors import FitWarning, InputError, as_flags
from midline._input.clusters import encode, name_of
from midline._input.columns import OnGlobe
from midline._reference import record_space
from midline.cli.branching_options import Branching
from midline.cli.fitting import read_weights
from midline.cli.inputs import in_file_terms, loadings_of
from midline.cli.options import Coordinates, Missing, Running
from midline.cli.outputs import Recorder
from midline.cli.roots import root_rows
from midline.cli.timing import TimeColumns
from midline.tables import Column, Selection, Table, select, spelling
from midline.tables.roles import CLUSTER
from midline.tables.table import listed, quote

if TYPE_CHECKING:
    from midline.tables.h5ad import AnnotatedTable

# pandas writes 3.0 for 3 once a column has a missing value. 007 is text.
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(\.0)?")
_MOST_LISTED = 30


def fit_lineages(
    table: Table,
    clusters: Column | None,
    coordinates: Coordinates,
    branching: Branching,
    running: Running,
) -> tuple[Selection, midline.Lineages]:
    weights = None if branching.weights is None else table.find(branching.weights)
    time = None if branching.time is None else table.find(branching.time)
    roles = {"the clusters": clusters, "the weights": weights, "the time": time}
    reserved = {role: column for role, column in roles.items() if column is not None}
    selection = select(
        table,
        coordinates.columns or (),
        coordinates.ignore or (),
        list(reserved.values()),
        " or ".join(reserved),
        OnGlobe(branching.lonlat, branching.standardize),
    )
    start = _found(table, branching) if clusters is None else _given(table, clusters, branching)
    with (
        in_file_terms(selection),
        warnings.catch_warnings(action="ignore", category=FitWarning),  # the summary shows them
    ):
        found = midline.lineages(
            selection.points,
            columns=selection.names if table.has_header else None,
            weights=None if branching.weights is None else read_weights(table, branching.weights),
            threads=running.threads,
            **start,
            **TimeColumns(table, time, None).arguments(),
            **_options(coordinates, branching),
        )
    record_space(found.tree, selection.points, loadings_of(selection))
    return selection, found


def cluster_column(result: midline.Lineages, found: bool) -> dict[str, NDArray[Any]]:
    """The rows' clusters, if the table does not have them: they were found, or a label split."""
    if found:
        return {CLUSTER: np.ma.masked_less(result.codes, 0)}
    if all(finding.kind != "split_cluster" for finding in result.findings):
        return {}
    names = np.array([str(label) for label in result.labels], object)
    return {CLUSTER: np.ma.array(names[result.codes], mask=result.codes < 0)}


def recorder(result: midline.Lineages, clusters: Column | None) -> Recorder:
    """Gives an .h5ad file what `midline.tl.lineages` would store."""

    def records(key: str, place: Any) -> list[Any]:
        from midline._cells.trees import tree_record

        return [tree_record(key, result, place, clusters.name if clusters else None)]

    return records


def _options(coordinates: Coordinates, branching: Branching) -> dict[str, Any]:
    """The keyword arguments of `midline.lineages` that the user has set."""
    options = {
        "lonlat": branching.lonlat,
        "df": branching.df,
        "standardize": branching.standardize or None,
        "missing": None if coordinates.missing is Missing.error else coordinates.missing.value,
        "resamples": branching.resamples,
        "seed": branching.seed,
    }
    return {name: value for name, value in options.items() if value is not None}


def _found(table: Table, branching: Branching) -> dict[str, Any]:
    if branching.time and not branching.root:
        return {}
    try:
        rows = root_rows(table, branching.root) if branching.root else table.default_root()
    except InputError as error:
        raise InputError(f"{error} For a cluster's label, pass --clusters too.") from error
    if rows is None:
        raise InputError(
            "say where the lineages begin: pass --clusters COLUMN --root LABEL, or name rows with "
            "--root: an id, a row's number, or COLUMN=VALUE."
        )
    return {"root_rows": rows}


def _given(table: Table, column: Column, branching: Branching) -> dict[str, Any]:
    arguments: dict[str, Any] = {"clusters": _labels(table, column)}
    try:
        with as_flags():
            labels = encode(arguments["clusters"], table.rows).labels
    except InputError as error:
        raise table.error(error.cause, column=column) from error
    names = [str(label) for label in labels]
    known = f"The labels in column {quote(column.name)} are {listed(names, _MOST_LISTED)}."

    def is_label(text: str) -> bool:
        return name_of(text, labels) in names

    def clusters_in(flag: str, texts: list[str]) -> list[str]:
        parts = [
            part.strip()
            for text in texts
            for part in ([text] if is_label(text) else text.split(","))
        ]
        if unknown := [part for part in parts if not is_label(part)]:
            raise InputError(f"{flag} {quote(unknown[0])} is not a cluster. {known}")
        return parts

    arguments["ends"] = clusters_in("--end", branching.end or [])
    roots = branching.root or []
    if not roots and branching.time:
        return arguments
    if not roots:
        if (rows := table.default_root()) is None:
            raise InputError(f"pass --root with the cluster where the lineages begin. {known}")
        return arguments | {"root_rows": rows}
    # As rows, two clusters that touch would be one root.
    bare = [root if is_label(root) else root.removeprefix(f"{column.name}=") for root in roots]
    if not all(map(is_label, bare)) and all("=" in root and not is_label(root) for root in roots):
        return arguments | {"root_rows": root_rows(table, roots)}
    return arguments | {"root": clusters_in("--root", bare)}


def _labels(table: Table, column: Column) -> Any:
    """Each row's label. They are integers if all are, and otherwise keep their spelling."""
    if table.annotated and column.header in (obs := cast("AnnotatedTable", table).data.obs):
        return obs[column.header]  # with the types of its categories
    cells = table.text(column).tolist()
    blank = spelling.MISSING if column.numeric else spelling.NO_LABEL
    texts = {cell: cell.strip() for cell in set(cells) if cell.strip().lower() not in blank}
    whole = column.numeric and all(map(_WHOLE.fullmatch, texts.values()))
    labels = {cell: int(text.removesuffix(".0")) if whole else text for cell, text in texts.items()}
    return list(map(labels.get, cells))
