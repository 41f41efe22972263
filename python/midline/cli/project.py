"""`midline project`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument

from midline._errors import InputError
from midline.cli.options import Coordinates, Output, Reading, Running, Scheduler, TablePath

if TYPE_CHECKING:
    from midline import Assignment, Projection
    from midline._misplaced import Pca
    from midline.tables import Selection
    from midline.tables.h5ad import AnnotatedTable

CurvePath = Annotated[
    Path,
    Argument(metavar="SAVED", help="A curve or a tree from --save, or an .h5ad that holds one."),
]


def project(
    curve: CurvePath,
    table: TablePath,
    output: Output,
    coordinates: Coordinates,
    reading: Reading,
    running: Running,
    scheduler: Scheduler = None,
) -> None:
    """Place rows on a saved curve or tree.

    Writes the table's rows with their position, distance and outlier flag, and for a tree their
    position and weight on each lineage. Columns are matched to the saved ones by name. If they have
    other names, list them in the saved order with --columns.
    """
    from midline._tree import Assignment, Tree
    from midline.cli import summary
    from midline.cli.inputs import in_file_terms, load_reference, open_table
    from midline.cli.large import gathered, open_any_size
    from midline.cli.outputs import Destinations
    from midline.tables import select_for_curve

    saved, pca = load_reference(curve)
    branched = isinstance(saved, Tree)
    if branched and (scheduler is not None or table.is_dir()):
        raise InputError("a tree needs the rows in memory, so it takes no Zarr or --scheduler.")
    destinations = Destinations(output, table, [curve])
    with (
        open_table(table, reading, running)
        if branched
        else open_any_size(table, reading, running, scheduler)
    ) as rows:
        destinations.prepare(rows, "midline-tree" if branched else "midline-curve")
        selection = select_for_curve(
            rows,
            saved.columns,
            saved.dimensions,
            coordinates.columns or (),
            coordinates.ignore or (),
        )
        with in_file_terms(selection):
            result = saved.project(
                selection.points, missing=coordinates.missing.value, threads=running.threads
            )
        if not isinstance(result, Assignment):
            result = gathered(selection, result)
        _warn_if_misplaced(selection, result, pca)
        summary.show(selection, result, destinations.write(selection, result), running.quiet)


def _warn_if_misplaced(
    selection: "Selection", result: "Projection | Assignment", reference: "Pca | None"
) -> None:
    from midline._misplaced import OWN_PCA, doubt_of_distance, doubt_of_pca

    table, doubt = selection.table, ""
    way_out = "They need the units and the scaling of the fitted rows, and any PCA must be the same"
    cells = cast("AnnotatedTable", table)
    if table.annotated and cells.place is not None and cells.place.use_rep == "X_pca":
        way_out = OWN_PCA
        if reference is not None:
            doubt = doubt_of_pca(cells.pca(), reference, selection.points)
    if doubt := doubt or doubt_of_distance(result, "rows"):
        table.warnings.insert(0, f"{doubt}. {way_out}.")
