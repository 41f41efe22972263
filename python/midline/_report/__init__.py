"""One HTML file that says whether a fit can be trusted, and shows why."""

from os import PathLike
from pathlib import Path

from midline._arrays import Data
from midline._bootstrap import DEFAULT_LEVEL, DEFAULT_REPLICATES, bootstrap
from midline._diagnose import Diagnosis, diagnose
from midline._files import atomic_write
from midline._finding import Terms
from midline._options import level as checked_level
from midline._refitting import fitted_points
from midline._report.colors import Colors, named_colors
from midline._report.source import Source, python_call
from midline._result import Fit


def report(
    x: Data,
    fit: Fit,
    path: str | PathLike[str],
    *,
    color: Colors | None = None,
    title: str = "Principal curve",
    level: float = DEFAULT_LEVEL,
    replicates: int = DEFAULT_REPLICATES,
    threads: int | None = None,
) -> Diagnosis:
    """Diagnose and bootstrap a fit, and write the results as one HTML file that works offline.

    The file holds up to 10,000 of the rows. It is written whole or not at all.

    Args:
        x: The rows that were fitted.
        fit: Their fit.
        path: Where to write.
        color: What the reader may colour the rows by, besides the results and the coordinates:
            a number or label for each row, a dict or data frame of such columns, or the names of
            columns of `x`. The first is shown when the page opens.
        title: The page's heading.
        level: The confidence of the intervals and the band.
        replicates, threads: As in `bootstrap`.

    Returns:
        The diagnosis.
    """
    from midline._report.page import render

    points, level = fitted_points(x, fit, threads), checked_level(level)
    source = Source(
        title=title,
        terms=Terms(fit.curve.columns),
        colors=named_colors(color, x, len(points)),
        command=python_call(fit, level, replicates),
    )
    with atomic_write(Path(path)) as temporary:
        refits = bootstrap(points, fit, replicates=replicates, threads=threads)
        diagnosis = diagnose(points, fit, threads=threads)
        temporary.write_text(render(points, diagnosis, refits, level, source), encoding="utf-8")
    return diagnosis
