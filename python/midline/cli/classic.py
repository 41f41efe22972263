"""Turns the options of `midline fit --classic` into a call of `principal_curve`."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from midline import _core
from midline._curves.curve import Curve, Projection
from midline._curves.fit import _start as start_for_core
from midline._errors import FitWarning, InputError
from midline._input.arrays import Floats, Points
from midline._words import plural
from midline.classic import Fit, principal_curve
from midline.cli.classic_options import Classic, Smoother
from midline.cli.fitting import fit_arguments
from midline.cli.inputs import in_file_terms
from midline.cli.options import Coordinates, Fitting, Missing, Running
from midline.tables import Selection, Table, select

_ADVICE = {"missing_value": "Fill the value in, or pass --missing drop."}


def fit_table_classic(
    source: Table,
    coordinates: Coordinates,
    fitting: Fitting,
    classic: Classic,
    running: Running,
    run: Callable[..., Fit] = principal_curve,
) -> tuple[Selection, Projection, dict[str, str]]:
    """Also returns the lines of the summary that differ from the default fit's."""
    smoother = classic.smoother or (
        Smoother.periodic_lowess if fitting.closed else Smoother.smooth_spline
    )
    _check(coordinates, fitting, classic, smoother)
    reserved = [] if fitting.weights is None else [source.find(fitting.weights)]
    selection = select(source, coordinates.columns or (), coordinates.ignore or (), reserved)
    given = fit_arguments(selection, fitting)
    kept = np.arange(source.rows)
    if coordinates.missing == Missing.drop:
        kept = np.flatnonzero(~np.isnan(selection.points).any(axis=1))
    points = selection.points[kept]
    scale = _scale(points) if fitting.standardize else np.ones(points.shape[1])
    start = _start(given)
    if start is not None and start.shape[1] == len(scale):
        start = start / scale
    options: dict[str, Any] = {
        "thresh": fitting.tol,
        "maxit": fitting.max_iter,
        "stretch": classic.stretch,
        "df": fitting.df,
        "spar": classic.spar,
        "f": classic.span,
        "w": given["weights"][kept] if "weights" in given else None,
    }
    with in_file_terms(selection, _ADVICE), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", FitWarning)
        try:
            fit = run(
                points / scale,
                start=start,
                smoother=smoother.value,
                approx_points=classic.approx_points,
                textbook=classic.textbook,
                threads=running.threads,
                **{name: value for name, value in options.items() if value is not None},
            )
        except InputError as error:
            error.row = None if error.row is None else int(kept[error.row])
            raise
        closed = smoother == Smoother.periodic_lowess
        curve = Curve(_through_feet(fit, scale, closed), given.get("columns"))
    source.warnings.extend(str(warning.message) for warning in caught)

    status = f"after {plural(fit.num_iterations, 'iteration')}"
    status = f"converged {status}" if fit.converged else f"not converged {status}; see --max-iter"
    if running.quiet and not fit.converged:
        source.warnings.append(status)
    method = f"classic, {'textbook spline' if classic.textbook else smoother.value}"
    position, distance = np.full((2, source.rows), np.nan)
    # Lambda is the arc length of `curve`, except in the textbook variant and at the default start.
    chords = np.linalg.norm(np.diff(fit.s[fit.ord], axis=0), axis=1)
    position[kept[fit.ord]] = np.append(0, chords.cumsum())
    distance[kept] = np.sqrt(fit.dist_ind)
    facts = {"outliers": "", "method": method, "dist": f"{fit.dist:.7g}", "status": status}
    return selection, Projection(curve, position, distance, np.zeros(source.rows, bool)), facts


def _check(
    coordinates: Coordinates, fitting: Fitting, classic: Classic, smoother: Smoother
) -> None:
    """Refuse an option that would have no effect."""
    unused: dict[str, object] = {
        "--penalty": fitting.penalty,
        "--root": fitting.root or None,
        "--pin-start": fitting.pin_start,
        "--pin-end": fitting.pin_end,
        "--seed": fitting.seed,
        "--time": fitting.time,
        "--passes": fitting.passes,
        "--lonlat": fitting.lonlat or None,
        "--missing partial": coordinates.missing == Missing.partial or None,
    }
    for flag, value in unused.items():
        if value is not None:
            raise InputError(f"{flag} belongs to the default fit. Leave out it or --classic.")
    if smoother == Smoother.smooth_spline:
        unused = {"--span": classic.span}
    else:
        unused = {"--df": fitting.df, "--spar": classic.spar, "--weights": fitting.weights}
    if smoother == Smoother.periodic_lowess:
        unused["--stretch"] = classic.stretch
        unused["--open"] = fitting.closed is False or None
    elif fitting.closed:
        unused["--closed"] = True
    for flag, value in unused.items():
        if value is not None:
            raise InputError(f"{flag} does not apply to the smoother {smoother.value}.")
    if fitting.df is not None and classic.spar is not None:
        raise InputError("pass either --df or --spar, not both: each sets the smoothness.")


def _scale(points: Points) -> Floats:
    """1 for a column that is constant, or that holds a value which the fit will refuse."""
    if len(points) < 2:
        return np.ones(points.shape[1])
    with np.errstate(all="ignore"):
        scale = (points - points[0]).std(axis=0, ddof=1, dtype=np.float64)
    return np.where(np.isfinite(scale) & (scale > 0), scale, 1.0)


def _start(given: dict[str, Any]) -> Floats | None:
    start, *others = given.get("starts", ["pca"])
    if others or (isinstance(start, str) and start != "pca"):
        raise InputError("--classic takes one --start: a saved curve, or a table of vertices.")
    vertices = start_for_core(start, given.get("columns"))
    return None if isinstance(vertices, str) else np.asarray(vertices, dtype=np.float64)


def _through_feet(fit: Fit, scale: Floats, closed: bool) -> _core.Curve:
    line = _core.Curve.polyline(fit.s[fit.ord], closed)
    return _core.Curve(1, closed, line.points(), (line.centre * scale).tolist(), scale.tolist(), [])
