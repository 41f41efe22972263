"""`midline animate`."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from midline._errors import InputError
from midline.cli.classic_options import Classic
from midline.cli.options import Coordinates, Fitting, Reading, Running, TablePath

if TYPE_CHECKING:
    from midline.tables import Column, Table


class View(StrEnum):
    both = "both"
    plane = "plane"
    columns = "columns"


Out = Annotated[
    Path, Option("--out", "--output", "-o", metavar="FILE", help="Write the animation here: .gif.")
]
Panels = Annotated[
    View, Option(help="The rows and the curve in a plane, each column against position, or both.")
]
Show = Annotated[
    str | None, Option(metavar="A,B", help="Draw these two columns, not the leading components.")
]
Iterations = Annotated[
    int, Option(metavar="N", min=1, max=100, help="Show at most this many iterations.")
]
Seconds = Annotated[float, Option(metavar="X", min=0.02, max=60, help="How long a frame lasts.")]


def animate(
    table: TablePath,
    out: Out,
    view: Panels = View.both,
    show: Show = None,
    iterations: Iterations = 12,
    seconds: Seconds = 0.7,
    *,
    coordinates: Coordinates,
    fitting: Fitting,
    classic: Classic,
    reading: Reading,
    running: Running,
) -> None:
    """Fit a curve, and write a GIF of its steps.

    It shows the competing starts and the choice among them, then the smoothing and the projection
    of each iteration. Every row is fitted, and at most 600 are drawn.
    """
    from midline._animate.classic import record as record_classic
    from midline._animate.default import record
    from midline._animate.gif import Film, check_format
    from midline.cli import summary
    from midline.cli.classic import fit_table_classic
    from midline.cli.fitting import fit_table, start_files
    from midline.cli.inputs import open_table
    from midline.cli.outputs import check_paths, protect, write_together
    from midline.cli.picture import noting_glyphs

    film = Film(view.value, None, iterations, seconds)
    check_paths({"-o": out})
    protect([table, *start_files(fitting)], {"-o": out})
    check_format(out)
    stories = []

    def recording(points: Any, **options: Any) -> Any:
        result, story = (record_classic if classic.classic else record)(
            points, iterations, **options
        )
        stories.append(story)
        return result

    with open_table(table, reading, running) as rows:
        shown = None if show is None else _two_columns(rows, show)
        if classic.classic:
            selection, result, facts = fit_table_classic(
                rows, coordinates, fitting, classic, running, recording
            )
        else:
            selection, result = fit_table(rows, coordinates, fitting, running, recording)
            facts = {}
        if shown is not None:
            if not set(shown) <= set(selection.columns):
                raise InputError("--show must name two of the columns that are coordinates.")
            film = replace(film, show=[selection.columns.index(column) for column in shown])
        # The classic algorithm is given columns that are standardised already.
        suffix = " (standardised)" if classic.classic and fitting.standardize else ""
        story = stories[0]._replace(names=tuple(name + suffix for name in selection.names))
        with noting_glyphs(rows):
            write_together({out: lambda path: film.write(story, path)})
        summary.show(selection, result, [out], running.quiet, facts)


def _two_columns(table: "Table", text: str) -> "list[Column]":
    names = text.split(",")
    if len(names) != 2:
        raise InputError("--show needs two columns, with a comma between them.")
    return [table.find(name.strip()) for name in names]
