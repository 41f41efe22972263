"""`midline diagnose`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from midline._errors import InputError
from midline.cli.options import (
    Coordinates,
    Fitting,
    KeyAdded,
    Output,
    Reading,
    Resampling,
    Running,
    TablePath,
)
from midline.cli.stored_tree import Checking, stored_tree

if TYPE_CHECKING:
    from midline._cells.records import Record
    from midline._cells.representation import Representation

Out = Annotated[
    Path | None,
    Option(
        "--out",
        "--output",
        "-o",
        metavar="FILE",
        help="Also write the rows as midline fit does, with the findings that involve each.",
    ),
]
Intervals = Annotated[
    bool, Option("--intervals", help="Add a bootstrap interval on each row's position to -o.")
]


def diagnose(
    table: TablePath,
    out: Out = None,
    intervals: Intervals = False,
    key_added: KeyAdded = None,
    *,
    subject: Checking,
    resampling: Resampling,
    coordinates: Coordinates,
    fitting: Fitting,
    reading: Reading,
    running: Running,
) -> None:
    """Fit a curve, and say whether it can be trusted.

    Prints the verdict, the doubts and the notes, each with its evidence and what to try, then the
    curves that other starts and other smoothing reach. Where an .h5ad file holds lineages, and no
    option describes a curve, it checks those and prints their plausible trees.
    """
    import midline
    from midline._checks.diagnose import kinds_by_row
    from midline.cli import summary
    from midline.cli.checking import resample
    from midline.cli.fitting import columns_used, fit_table, start_files
    from midline.cli.inputs import in_file_terms, open_table
    from midline.cli.outputs import Destinations, check_paths, print_lines
    from midline.cli.terms import file_terms
    from midline.tables.roles import FINDINGS, INTERVAL

    if intervals and out is None:
        raise InputError("--intervals adds columns to the rows, so it needs -o.")
    if not intervals and resampling != Resampling():
        raise InputError("--level and --replicates need --intervals.")
    check_paths({"-o": out})
    destinations = Destinations(Output(out, key_added=key_added), table, start_files(fitting))
    with open_table(table, reading, running) as rows:
        stored = stored_tree(rows, subject, coordinates, fitting, reading)
        if stored and key_added is not None:
            raise InputError("stored lineages keep their key. For --key-added, pass --curve.")
        destinations.prepare(rows, "midline-tree" if stored else "midline-curve")
        selection, result = (
            (stored.selection, stored.found)
            if stored
            else fit_table(rows, coordinates, fitting, running)
        )
        with in_file_terms(selection):
            diagnosis = midline.diagnose(selection.points, result, threads=running.threads)
        lines, written = diagnosis.describe(file_terms(selection)), []
        if out is not None:
            more, bounds = {FINDINGS: kinds_by_row(diagnosis)}, None
            if intervals:
                refits, level = resample(selection, result, resampling, running)
                bounds = refits.interval(level)
                more |= zip(INTERVAL, bounds.T, strict=True)

            def records(key: str, place: "Representation") -> "list[Record]":
                from midline._cells.curves import curve_record
                from midline._cells.diagnoses import diagnosis_record

                checks = diagnosis_record(stored.key if stored else key, diagnosis, bounds)
                if isinstance(result, midline.Lineages):
                    return [checks]
                return [curve_record(key, result, place), checks]

            used = columns_used(rows, fitting.weights, fitting.time, fitting.passes)
            written = destinations.write(selection, result, used, more, records)
        print_lines(map(summary.printable, lines))
        summary.show(selection, result, written, running.quiet, judged=True)
