"""A GIF of a fit as it happens."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from midline._curves.result import Fit
from midline._input.arrays import Data
from midline._input.columns import OnGlobe, column_or_values, named_points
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
    """Fit a curve, and write a GIF of its steps.

    The GIF shows up to six competing starts and their updates, then the one that is chosen. Each
    iteration of the final descent has a frame for smoothing, one for approximation where that is
    used, and one for projection. The classic algorithm has one start, and so only these iterations.

    Every row is fitted, and at most 600 are drawn. The axes are fixed, and have equal scales. The
    default fit's descent often moves little, as the search has done most of the work. Its steps
    also respace the curve, so a smoothing frame shows the old positions on the new curve only
    approximately.

    Args:
        x: A row for each point: an array or a data frame.
        path: The file. It is written whole or not at all.
        classic: Run `midline.classic.principal_curve` in place of `midline.fit`.
        view: "plane" for the rows and the curve, "columns" for the four columns that vary most
            against position, or "both".
        show: Two columns to draw, by name or index, in place of the leading principal components
            and of those four.
        iterations: The most iterations to show, up to 100. If there are more, it keeps the last and
            favours the early ones.
        seconds: How long a frame lasts.
        columns: As in `midline.fit`.
        **options: Passed to `midline.fit`, or with `classic` to `midline.classic.principal_curve`.

    Returns:
        The fit.

    Raises:
        InputError: The input cannot be used.
    """
    # Here, so that a star import does not load Matplotlib.
    from midline._animate.classic import record as record_classic
    from midline._animate.default import record
    from midline._animate.gif import Film, check_format

    film = Film(view, show, iterations, seconds)
    check_format(Path(path))
    timing: dict[str, Any] = {
        name: column_or_values(x, options[name], name)
        for name in ("time", "passes")
        if name in options
    }
    options |= timing
    globe = (
        None
        if flag(classic, "classic")
        else OnGlobe(options.get("lonlat"), options.get("standardize", False))
    )
    points, names = named_points(x, columns, options.get("weights"), *timing.values(), globe=globe)
    require_same_rows(x, **timing, **{name: options.get(name) for name in ("weights", "root", "w")})
    result: Fit | ClassicFit
    with atomic_write(path) as temporary:
        if classic:
            result, story = record_classic(points, iterations, names, **options)
        else:
            result, story = record(points, iterations, columns=names, **options)
        film.write(story, temporary)
    return result
