"""`midline project`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from midline.cli.options import Coordinates, Output, Reading, Running, Scheduler, TablePath

CurvePath = Annotated[Path, Argument(metavar="CURVE", help="A curve saved by midline fit --save.")]


def project(
    curve: CurvePath,
    table: TablePath,
    output: Output,
    coordinates: Coordinates,
    reading: Reading,
    running: Running,
    scheduler: Scheduler = None,
) -> None:
    """Place rows on a saved curve.

    Writes the table's rows with their position, distance and outlier flag. Columns are matched to
    the curve's by name. If they have other names, list them in the curve's order with --columns.
    """
    from midline.cli import summary
    from midline.cli.inputs import in_file_terms, load_curve
    from midline.cli.large import gathered, open_any_size
    from midline.cli.outputs import Destinations
    from midline.tables import select_for_curve

    saved = load_curve(curve)
    destinations = Destinations(output, table, [curve])
    with open_any_size(table, reading, running, scheduler) as rows:
        destinations.prepare(rows)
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
        result = gathered(selection, result)
        summary.show(selection, result, destinations.write(selection, result), running.quiet)
