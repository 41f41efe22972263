"""A GIF of a fit as it happens."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from midline._curves.result import Fit
from midline._input.arrays import Data
from midline._input.columns import named_points
from midline._input.indexes import require_same_rows
from midline._input.options import flag
from midline._storage.files import atomic_write
from midline.classic import Fit as ClassicFit


def animate(
    x: Data,
    path: str | PathLike[str],
    *,
    classic: bool = False,
    view: Literal["both", "plane", "columns"] = "both",
    show: Sequence[str | int] | None = None,
    iterations: int = 12,
    seconds: float = 0.7,
    columns: Sequence[str] | None = None,
    **options: Any,
) -> Fit | ClassicFit:
    """Fit a curve, write a GIF of its steps, and return the fit.

    The default fit begins with the competing starts, their routes and the choice among them. The
    curve that descends then comes with each row's projection line. Each iteration, counted as in
    the summary, has a frame for smoothing, for approximation where it is used, and for projection.
    Every row is fitted, and at most 600 are drawn.

    Args:
        x: An n x d array or data frame.
        path: The file, which is written whole or not at all.
        classic: Run `midline.classic.principal_curve` in place of `midline.fit`.
        view: "plane" for the rows and the curve, "columns" for up to four columns against
            position, or "both".
        show: Two columns to draw, by name or index, in place of the leading components.
        iterations: The most iterations to show. Of more, the early ones and the last are kept.
        seconds: How long a frame lasts.
        columns: Names for an array's columns. For a data frame, the columns to use.
        options: Those of `midline.fit`, or with `classic` those of `principal_curve`.

    Raises:
        InputError: The input cannot be used. This is a `ValueError`.
    """
    # Here, so that a star import does not load Matplotlib.
    from midline._animate.classic import record as record_classic
    from midline._animate.default import record
    from midline._animate.gif import Film, check_format

    film = Film(view, show, iterations, seconds)
    check_format(Path(path))
    points, names = named_points(x, columns, options.get("weights"))
    require_same_rows(x, **{name: options.get(name) for name in ("weights", "root", "w")})
    result: Fit | ClassicFit
    with atomic_write(path) as temporary:
        if flag(classic, "classic"):
            result, story = record_classic(points, iterations, names, **options)
        else:
            result, story = record(points, iterations, columns=names, **options)
        film.write(story, temporary)
    return result
