"""`midline project`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from midline._errors import InputError
from midline.cli.options import (
    Coordinates,
    Output,
    PassesColumn,
    Reading,
    Running,
    Scheduler,
    TablePath,
    TimeColumn,
)

CurvePath = Annotated[
    Path,
    Argument(metavar="SAVED", help="A curve or a tree from --save, or an .h5ad that holds one."),
]
SameSpace = Annotated[
    bool, Option("--same-space", help="Place rows that seem to have a PCA of their own.")
]


def project(
    curve: CurvePath,
    table: TablePath,
    output: Output,
    coordinates: Coordinates,
    reading: Reading,
    running: Running,
    scheduler: Scheduler = None,
    same_space: SameSpace = False,
    time: TimeColumn = None,
    passes: PassesColumn = None,
) -> None:
    """Place rows on a saved curve or tree.

    Writes the table's rows with their position, distance and outlier flag, and for a tree their
    position and weight on each lineage. Columns are matched to the saved ones by name. If they have
    other names, list them in the saved order with --columns.
    """
    from midline._reference import check_space, doubt_of_distance
    from midline._trees.tree import Tree
    from midline.cli import summary
    from midline.cli.inputs import in_file_terms, load_reference, loadings_of
    from midline.cli.large import gathered, open_any_size
    from midline.cli.outputs import Destinations
    from midline.cli.timing import TimeColumns
    from midline.tables import select_for_curve

    saved = load_reference(curve)
    branched = isinstance(saved, Tree)
    if branched and (time or passes):
        raise InputError("rows are placed on a tree by their coordinates alone. Leave out --time.")
    destinations = Destinations(output, table, [curve])
    with open_any_size(table, reading, running, scheduler) as rows:
        destinations.prepare(rows, "midline-tree" if branched else "midline-curve")
        timing = TimeColumns.of(rows, time, passes, coordinates.ignore)
        selection = select_for_curve(
            rows,
            saved.columns,
            saved.dimensions,
            coordinates.columns or (),
            coordinates.ignore or (),
            timing.used,
        )
        with in_file_terms(selection):
            if not same_space:
                check_space(saved, selection.points, loadings_of(selection))
            result = saved.project(
                selection.points,
                missing=coordinates.missing.value,
                threads=running.threads,
                **({} if branched else timing.arguments()),
            )
        result = gathered(selection, result)
        if doubt := doubt_of_distance(result, "rows"):
            rows.warnings.insert(0, doubt)
        summary.show(selection, result, destinations.write(selection, result), running.quiet)
