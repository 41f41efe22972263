"""princurve's functions."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from midline import _core
from midline._errors import InputError, naming
from midline._input.arrays import Data, Floats, Names, Points, floats, table
from midline._input.indexes import require_same_rows
from midline._input.options import count, flag, number, thread_count
from midline.classic._results import Fit, Model, Projection, Step
from midline.classic._smoothers import Function, for_core, warn_of

_DEFAULTS = _core.ClassicOptions()


def principal_curve(
    x: Data,
    start: Data | Projection | None = None,
    thresh: float = _DEFAULTS.thresh,
    maxit: int = _DEFAULTS.maxit,
    stretch: float = _DEFAULTS.stretch,
    smoother: str | Function = "smooth_spline",
    approx_points: int | bool | None = False,
    trace: bool = False,
    plot_iterations: bool = False,
    *,
    textbook: bool = False,
    callback: Callable[[Step], object] | None = None,
    threads: int | None = None,
    **smoother_options: Any,
) -> Fit:
    """Fit a principal curve: smooth each column against lambda, project the rows, and repeat.

    Args:
        x: A row for each point: an array or a data frame, with no missing value.
        start: The vertices of a polyline, or an earlier result for the same rows. By default the
            first principal component, or `midline.classic.start_circle` for "periodic_lowess".
        thresh: Stop when `dist` changes by no more than this share.
        maxit: The most iterations.
        stretch: Extend each end by this many times its end segment before projecting.
        smoother: "smooth_spline", "lowess", "periodic_lowess" or a function. A function is given
            lambda, one column and the `smoother_options`, and returns a value for each row, in
            ascending order of lambda.
        approx_points: Reduce the smoothed curve to this many vertices.
        trace: Print `dist` for the start and after each iteration.
        plot_iterations: Draw every iteration's curve on a new pyplot figure.
        textbook: Project on the spline itself, and keep its parameter as lambda. It takes no other
            smoother, and no `approx_points`.
        callback: A function that is given each `midline.classic.Step`. It can raise an exception to
            cancel.
        threads: None uses every core. The result does not depend on it.
        **smoother_options: Passed to the smoother, such as `df` for `midline.classic.smooth_spline`
            or `f` for `midline.classic.lowess`.

    Returns:
        A `midline.classic.Fit`.

    Raises:
        InputError: The input cannot be used.
    """
    points, names = table(x, "x")
    require_same_rows(x, w=smoother_options.get("w"))
    options = _core.ClassicOptions()
    options.thresh = number(thresh, "thresh")
    options.maxit = count(maxit, "maxit")
    options.stretch = number(stretch, "stretch")
    options.textbook = flag(textbook, "textbook")
    if approx_points is not False and approx_points is not None:
        options.approx_points = count(approx_points, "approx_points")
    listeners = [] if callback is None else [callback]
    curves: list[Floats] = []
    if flag(plot_iterations, "plot_iterations"):
        listeners.append(lambda step: curves.append(step.projection.s[step.projection.ord, :2]))

    with naming(names):
        fields, model, messages = _core.principal_curve(
            points,
            options,
            *_start(start, names),
            *for_core(smoother, smoother_options, len(points)),
            _print_dist if flag(trace, "trace") else None,
            _telling(listeners) if listeners else None,
            thread_count(threads),
        )
    warn_of(messages, stacklevel=2)
    if curves:
        from midline.classic._picture import draw_iterations

        draw_iterations(points, curves, names)
    return Fit(**fields, columns=names, _model=Model(*model))


def project_to_curve(
    x: Data, s: Data, stretch: float = _DEFAULTS.stretch, *, threads: int | None = None
) -> Projection:
    """Project rows on a polyline.

    Lambda is 0 at the first projection and grows by the straight distances between them, so it
    depends on which rows are given. `midline.classic.Fit.predict` keeps a fit's scale.

    Args:
        x: The rows. One with a NaN gets NaN, and comes last in `ord`.
        s: The polyline's vertices. If both have named columns, these are matched to those of `x`.
        stretch: Extend each end by this many times its end segment.
        threads: None uses every core. The result does not depend on it.

    Returns:
        A `midline.classic.Projection`.
    """
    points, names = table(x, "x")
    vertices = table(s, "s", names).points
    with naming(names):
        fields = _core.project_to_curve(
            points, vertices, number(stretch, "stretch"), thread_count(threads)
        )
    return Projection(**fields)


def start_circle(x: Data, *, threads: int | None = None) -> Projection:
    """Project rows on an ellipse, whose radii are the first two columns' mean absolute deviations.

    The arguments are as in `midline.classic.principal_curve`.

    Returns:
        A `midline.classic.Projection`, to use as a start.
    """
    points, names = table(x, "x")
    with naming(names):
        return Projection(**_core.start_circle(points, thread_count(threads)))


def _start(
    start: Data | Projection | None, names: Names | None
) -> tuple[Points | None, tuple[Points, Floats, float] | None]:
    """Its vertices, or the fields of an earlier result."""
    if start is None:
        return None, None
    if isinstance(start, Projection):
        s = table(start.s, "the start's s").points
        return None, (s, floats(start.lambda_, "lambda").ravel(), number(start.dist, "dist"))
    if np.isscalar(start):
        raise InputError("start should be a matrix or principal curve: vertices, or an earlier fit")
    return table(start, "start", names).points, None


def _print_dist(iteration: int, dist: float) -> None:
    name = f"Iteration {iteration}" if iteration else "Starting curve"
    print(f"{name}---distance^2: {dist:.7g}")


def _telling(listeners: Sequence[Callable[[Step], object]]) -> Callable[..., None]:
    def tell(
        iteration: int, previous: Floats, smoothed: Floats, reduced: Floats, fields: dict[str, Any]
    ) -> None:
        step = Step(
            iteration,
            previous if iteration else None,
            smoothed if iteration else None,
            reduced if len(reduced) else None,
            Projection(**fields),
        )
        for listener in listeners:
            listener(step)

    return tell
