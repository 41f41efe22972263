"""One HTML file that says whether a fit can be trusted, and shows why."""

from os import PathLike
from pathlib import Path
from typing import overload

from midline._checks.bootstrap import DEFAULT_REPLICATES, bootstrap
from midline._checks.diagnose import Diagnosis, diagnose
from midline._checks.refitting import DEFAULT_LEVEL, curves_of, fitted_points
from midline._checks.tree_diagnose import TreeDiagnosis
from midline._curves.result import Fit
from midline._input.arrays import Data
from midline._input.options import level as checked_level
from midline._remarks.finding import Terms
from midline._report.colors import Colors, named_colors
from midline._report.source import Source, python_call
from midline._storage.files import atomic_write, write_utf8
from midline._trees.lineages import Lineages


@overload
def report(
    x: Data,
    fit: Fit,
    path: str | PathLike[str],
    *,
    color: Colors | None = ...,
    title: str | None = ...,
    level: float = ...,
    replicates: int = ...,
    threads: int | None = ...,
) -> Diagnosis: ...
@overload
def report(
    x: Data,
    fit: Lineages,
    path: str | PathLike[str],
    *,
    color: Colors | None = ...,
    title: str | None = ...,
    level: float = ...,
    replicates: int = ...,
    threads: int | None = ...,
) -> TreeDiagnosis: ...
def report(
    x: Data,
    fit: Fit | Lineages,
    path: str | PathLike[str],
    *,
    color: Colors | None = None,
    title: str | None = None,
    level: float = DEFAULT_LEVEL,
    replicates: int = DEFAULT_REPLICATES,
    threads: int | None = None,
) -> Diagnosis | TreeDiagnosis:
    """Diagnose and bootstrap a fit or lineages, and write one HTML file that works offline.

    The file holds a sample of about 10,000 rows, whose values its readers can see.

    Args:
        x: The rows that were fitted, in the same order.
        fit: As in `midline.diagnose`.
        path: The file. It is written whole or not at all.
        color: What the reader may colour the rows by, besides the results and the coordinates: a
            number or label for each row, a dict or data frame of up to 20 such columns, or the
            names of columns of `x`. The page opens with the first.
        title: The page's heading. By default "Principal curve" or "Lineages".
        level: The confidence of the intervals and the band.
        replicates: As in `midline.bootstrap`.
        threads: As in `midline.bootstrap`.

    Returns:
        What `midline.diagnose` returns.
    """
    from midline._report.page import render

    points, level = fitted_points(x, fit, threads), checked_level(level)
    source = Source(
        title=("Principal curve" if isinstance(fit, Fit) else "Lineages")
        if title is None
        else title,
        terms=Terms(curves_of(fit)[0].columns),
        colors=named_colors(color, x, len(points)),
        command=python_call(fit, level, replicates),
    )
    with atomic_write(Path(path)) as temporary:
        refits = bootstrap(points, fit, replicates=replicates, threads=threads)
        diagnosis = diagnose(points, fit, threads=threads)
        write_utf8(temporary, render(points, diagnosis, refits, level, source))
    return diagnosis
