"""Fitting a principal curve."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from midline import _core
from midline._curves.curve import Curve
from midline._curves.progress import Progress, observer
from midline._curves.result import Fit, from_core
from midline._errors import FitWarning, InputError, naming
from midline._input import options as _options
from midline._input.arrays import Data, Names, Points, is_dask, table, vector
from midline._input.columns import OnGlobe, column_or_values, named_points
from midline._input.indexes import Pin, in_column_order, index_of, require_same_rows
from midline._input.options import DEFAULT_LOSS, DEFAULT_MISSING, DEFAULTS, Loss, Missing
from midline._input.times import Timing

Start: TypeAlias = str | Curve | Data
Starts: TypeAlias = Sequence[Start] | str | Curve | None


def fit(
    x: Data,
    weights: ArrayLike | None = None,
    *,
    closed: bool | None = DEFAULTS.closed,
    time: ArrayLike | None = None,
    passes: ArrayLike | None = None,
    lonlat: bool | None = None,
    df: float | None = None,
    penalty: float | None = None,
    loss: Loss = DEFAULT_LOSS,
    starts: Starts = None,
    root: ArrayLike | None = None,
    pin_start: Pin | None = None,
    pin_end: Pin | None = None,
    standardize: bool = DEFAULTS.standardize,
    missing: Missing = DEFAULT_MISSING,
    columns: Sequence[str] | None = None,
    max_iter: int = DEFAULTS.max_iter,
    tol: float = DEFAULTS.tol,
    seed: int = DEFAULTS.seed,
    threads: int | None = None,
    progress: Progress = None,
) -> Fit:
    """Fit a smooth curve through the middle of the rows of `x`, and order them along it.

    It tries many starting curves, and chooses the route and the smoothness from the data.

    `time`, the pins and `root` set the curve's direction. Without them, a start that you give does.
    Otherwise the curve starts at the smaller value of the column in which its ends differ most. A
    loop starts at the least value of its widest column, and runs anticlockwise in its two widest.

    Args:
        x: A row for each point: an array, a structured array, or a pandas or polars data frame. A
            Dask array or data frame is read in chunks, and gives lazy results for the rows.
        weights: One for each row. A row of weight 0 is placed, but does not shape the curve. Only
            the ratios matter, unless `penalty` is given: then 2 counts as a repeated row.
        closed: True fits a loop, and False a curve with two ends. None decides from the data.
        time: For each row a number, date or ordered category that rises along the curve, or the
            name of a column of them. It may be exact, coarse, or missing for most rows. It sets the
            route and the direction, and the curve may then cross or retrace itself.
        passes: Each row's trip, lap or stroke, or the name of a column of them. Times are compared
            only within a pass.
        lonlat: Fit on the globe, and measure in metres. None does so if two columns have names such
            as "lon" and "lat", and these are then the only coordinates unless `columns` lists more.
            With True and no such names, the first two columns are longitude and latitude.
        df: Flexibility as degrees of freedom, where 2 is a straight line. With neither this nor
            `penalty`, it is chosen from the data.
        penalty: Higher is smoother. In place of `df`: the weight of roughness in the
            `midline.Criterion`, in units of length cubed.
        loss: "robust" limits the pull of rows far from the curve. "squared" does not.
        starts: The starting curves to try: a list of names ("pca", "clusters", "tree", "graph",
            "perturbed"), arrays of vertices and `midline.Curve` objects. None tries every name. It
            cannot be given with `time`.
        root: The rows where the process begins: an index, several, or a mask. The curve starts at
            the end nearer to them, and a loop starts at them.
        pin_start: The coordinates of the curve's first point, in column order. A dict or a Series
            is matched to the columns by name, and its other entries are ignored.
        pin_end: The same for its last point.
        standardize: Divide each column by its standard deviation, which is measured without any
            wild values such as 9999. Points stay in the data's units. Positions, distances and the
            penalty are in standardised ones.
        missing: What to do with a row that has a NaN. "error" refuses it, "drop" gives it a NaN
            position, and "partial" uses the coordinates that it has.
        columns: For an array, names for its columns. For a data frame, the columns to use. By
            default those are all but the weights, times and passes, and any that name or number the
            rows, such as "id".
        max_iter: The most iterations of the final descent, which refines the chosen curve on all
            the rows.
        tol: The descent has converged when a step would lower the criterion by less than this
            share.
        seed: The same input and seed give exactly the same result.
        threads: None uses every core. The result does not depend on it.
        progress: True for a bar on standard error, or a function that is given each `midline.Step`.
            It runs on the calling thread, and can raise an exception to cancel.

    Returns:
        A `midline.Fit`. Print it for a summary that begins with how far to trust it.

    Raises:
        InputError: The input cannot be used.
    """
    time, passes = column_or_values(x, time, "time"), column_or_values(x, passes, "passes")
    globe = OnGlobe(lonlat, standardize)
    points, names = named_points(x, columns, weights, time, passes, globe=globe)
    require_same_rows(x, weights=weights, root=root, time=time, passes=passes)
    if lazy := is_dask(points):
        from midline import _dask

        points = _dask.sized(points)
    rows, dimensions = points.shape

    timed = _dask.timing(time, passes, points) if lazy else None
    timing = Timing() if lazy else Timing.of(time, passes, rows)
    options = _core.FitOptions()
    options.lonlat = globe.among(names)
    options.loss = _options.choice(loss, "loss", _core.Loss)
    options.standardize = _options.flag(standardize, "standardize")
    options.missing = _options.choice(missing, "missing", _core.Missing)
    options.max_iter = _options.count(max_iter, "max_iter")
    options.tol = _options.number(tol, "tol")
    options.seed = _options.count(seed, "seed", bits=64)
    options.threads = _options.thread_count(threads)
    if closed is not None:
        options.closed = _options.flag(closed, "closed")
    if df is not None:
        options.df = _options.number(df, "df")
    if penalty is not None:
        options.penalty = _options.number(penalty, "penalty")
    if root is not None:
        options.root = _options.root_rows(root, rows)
    for what, pin in (("pin_start", pin_start), ("pin_end", pin_end)):
        if pin is not None:
            ordered = in_column_order(pin, what, x, names)
            setattr(options, what, vector(ordered, what, dimensions, "columns").tolist())
    row_weights = (
        _dask.row_weights(weights, points) if lazy else _options.row_weights(weights, rows)
    )
    given_starts = _starts(starts, names)

    with naming(names), observer(progress, names) as on_step:
        if timed:
            found, source = _dask.fit_in_time(
                points, row_weights, timed, given_starts, options, on_step
            )
        elif lazy:
            found = _dask.fit(points, row_weights, given_starts, options, on_step)
        else:
            found = _core.fit(points, (row_weights, *timing), given_starts, options, on_step)
    kept_starts = tuple(start if isinstance(start, str) else start.copy() for start in given_starts)
    result = from_core(
        found,
        None if row_weights is None else row_weights.copy(),
        _options.remember(options)
        | (timed or timing)._asdict()
        | {"starts": kept_starts or None, "columns": names},
        index_of(x),
    )
    if timed:
        findings = (replace(each, rows=source[each.rows]) for each in result.findings)
        result = replace(result, findings=tuple(findings))
    if lazy:
        # The fit has already refused the rows that it must.
        each = result.curve.project(
            points,
            missing="partial" if missing == "partial" else "drop",
            **(timed._asdict() if timed else {}),
        )
        result = replace(
            result,
            position=each.position,
            distance=each.distance,
            outlier=each.outlier,
            offset=each.offset,
        )
    for message in result.warnings:
        warnings.warn(message, FitWarning, stacklevel=2)
    return result


def _starts(starts: Starts, columns: Names | None) -> list[str | Points]:
    if starts is None:
        return []
    if isinstance(starts, str | Curve) or getattr(starts, "ndim", None) == 2:
        return [_start(starts, columns)]
    if not isinstance(starts, Iterable) or not (given := list(starts)):
        raise InputError("starts must list at least one start. None tries every automatic one")
    return [_start(start, columns) for start in given]


def _start(start: Start | Starts, columns: Names | None) -> str | Points:
    if isinstance(start, str):
        return start
    if not isinstance(start, Curve):
        return table(cast(Data, start), "a start", columns).points
    if start.columns is None:
        return start.vertices
    named = np.rec.fromarrays(list(start.vertices.T), [(name, float) for name in start.columns])
    return table(named, "a start", columns).points
