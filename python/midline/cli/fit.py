"""`midline fit`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from midline._errors import InputError
from midline.cli.classic_options import Classic
from midline.cli.options import Coordinates, Fitting, Output, Reading, Running, Scheduler, TablePath

Save = Annotated[
    Path | None, Option(metavar="FILE", help="Save the curve as JSON, for midline project.")
]


def fit(
    table: TablePath,
    output: Output,
    save: Save = None,
    *,
    coordinates: Coordinates,
    fitting: Fitting,
    classic: Classic,
    reading: Reading,
    running: Running,
    scheduler: Scheduler = None,
) -> None:
    """Fit a curve, and give each row its position along it.

    Writes the table's rows with three more columns: position, distance and outlier. Every numeric
    column is a coordinate, except row names and a column named id. Where two are longitude and
    latitude, only they are, and lengths are in metres.
    """
    from midline.cli import summary
    from midline.cli.classic import fit_table_classic
    from midline.cli.fitting import columns_used, fit_table, start_files
    from midline.cli.inputs import open_table
    from midline.cli.large import gathered, open_any_size
    from midline.cli.outputs import Destinations

    destinations = Destinations(output, table, start_files(fitting), save)
    if classic.classic and (scheduler is not None or table.is_dir()):
        raise InputError("--classic needs the rows in memory, so it takes no Zarr or --scheduler.")
    with (
        open_table(table, reading, running)
        if classic.classic
        else open_any_size(table, reading, running, scheduler)
    ) as rows:
        destinations.prepare(rows)
        if classic.classic:
            selection, result, facts = fit_table_classic(
                rows, coordinates, fitting, classic, running
            )
        else:
            (selection, result), facts = fit_table(rows, coordinates, fitting, running), {}
        result = gathered(selection, result)
        used = columns_used(rows, fitting.weights, fitting.time, fitting.passes)
        written = destinations.write(selection, result, used)
        summary.show(selection, result, written, running.quiet, facts)
