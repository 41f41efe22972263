"""`midline report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from midline._errors import InputError
from midline.cli.options import Coordinates, Fitting, Reading, Resampling, Running, TablePath
from midline.cli.stored_tree import Checking, stored_tree

Out = Annotated[
    Path, Option("--out", "--output", "-o", metavar="FILE", help="Write the report here: .html.")
]
Color = Annotated[
    list[str] | None,
    Option(
        metavar="A,B",
        help="Colour the rows by the first of these columns, and offer the rest. "
        "Default: colour by position, and offer the table's columns.",
    ),
]
Title = Annotated[str | None, Option(metavar="TEXT", help="The heading. Default: the file's name.")]


def report(
    table: TablePath,
    out: Out,
    color: Color = None,
    title: Title = None,
    *,
    subject: Checking,
    resampling: Resampling,
    coordinates: Coordinates,
    fitting: Fitting,
    reading: Reading,
    running: Running,
) -> None:
    """Fit a curve, check it, and write one HTML file to send on.

    It gives a verdict, then pictures of the curve, its rivals, its residuals and its uncertainty,
    and the settings. It works offline, and holds up to 10,000 of the table's rows. Where an .h5ad
    file holds lineages, and no option describes a curve, the report is on those.
    """
    import midline
    from midline._report.page import render
    from midline._storage.files import write_utf8
    from midline.cli import checking, summary
    from midline.cli.fitting import fit_table, start_files
    from midline.cli.inputs import in_file_terms, open_table
    from midline.cli.outputs import check_paths, protect, write_together

    check_paths({"-o": out})
    protect([table, *start_files(fitting)], {"-o": out})
    if out.suffix.lower() not in ("", ".html", ".htm"):
        raise InputError(f"a report is a web page, so end the name {out} in .html.")
    groups = (subject, coordinates, fitting, reading, resampling)
    command = checking.command(table, out, {"color": color, "title": title}, groups)
    with open_table(table, reading, running) as rows:
        colors = checking.color_columns(rows, color)
        stored = stored_tree(rows, subject, coordinates, fitting, reading)
        selection, result = (
            (stored.selection, stored.found)
            if stored
            else fit_table(rows, coordinates, fitting, running)
        )
        with in_file_terms(selection):
            diagnosis = midline.diagnose(selection.points, result, threads=running.threads)
        refits, level = checking.resample(selection, result, resampling, running)
        source = checking.source(selection, title, colors, command)
        page = render(selection.points, diagnosis, refits, level, source)
        write_together({out: lambda path: write_utf8(path, page, "replace")})
        summary.show(selection, result, [out], running.quiet)
