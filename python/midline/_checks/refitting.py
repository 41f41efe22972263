"""Hands a fit or lineages back to the core, with the rows and the options that they came from."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from midline import _core
from midline._curves.curve import Curve, matched, require_computed
from midline._curves.result import Fit
from midline._errors import InputError
from midline._input import options as _options
from midline._input.arrays import Data, Points
from midline._input.times import Timing
from midline._trees.lineages import Lineages
from midline._words import plural

DEFAULT_LEVEL = 0.9

# As a share of the length. It allows for a fit that was pickled on another processor.
_ROUNDING = 1e-7
_WAY_OUT = "Pass the rows that were fitted, unchanged and in the same order"


def fitted_points(x: Data, fit: Fit | Lineages, threads: int | None) -> Points:
    """The rows of `x`, checked to be the fitted ones by projecting them again."""
    if not isinstance(fit, Fit | Lineages):
        kind = "a classic fit" if hasattr(fit, "lambda_") else type(fit).__name__
        raise TypeError(f"fit must be what midline.fit or midline.lineages returned, not {kind}")
    if isinstance(fit, Fit):
        require_computed(fit)
    curves, options = curves_of(fit), options_of(fit)
    points, _ = matched(x, "x", curves[0])
    if len(points) != len(fit.position):
        raise InputError(
            f"x has {plural(len(points), 'row')}, but the fit has {len(fit.position):,}. {_WAY_OUT}"
        )
    timing = Timing.remembered(options).of_rows(...) if isinstance(fit, Fit) else {}
    rows = (fit.curve if isinstance(fit, Fit) else fit.tree).project(
        points,
        **timing,
        missing="partial" if options["missing"] == "partial" else "drop",
        threads=options.get("threads") if threads is None else threads,
    )
    slack = _ROUNDING * max(curve.length for curve in curves)
    same = np.ones(len(points), bool)
    for name in ("position" if isinstance(fit, Fit) else "mean_position", "distance"):
        same &= np.isclose(getattr(rows, name), getattr(fit, name), _ROUNDING, slack, True)
    if not same.all():
        raise InputError(
            f"x is not the data of this fit: it differs in {plural(int((~same).sum()), 'row')}, "
            f"of which this is the first. {_WAY_OUT}",
            int(same.argmin()),
        )
    return points


def curves_of(fit: Fit | Lineages) -> list[Curve]:
    return [fit.curve] if isinstance(fit, Fit) else fit.curves


def options_of(fit: Fit | Lineages) -> Mapping[str, Any]:
    if fit.options is None:
        raise InputError(
            "midline 0.1 saved these lineages, without their plausible trees. Fit them again"
        )
    return fit.options


def fitted(fit: Fit) -> _core.Fitted:
    return _core.Fitted(fit.curve._core, fit.penalty, _core.Stop[fit.stop])


def per_row(fit: Fit) -> "_core.PerRow":
    return (fit.weights, *Timing.remembered(fit.options))


def fitted_lineages(
    found: Lineages, threads: int | None, seed: int | None = None
) -> _core.FittedLineages:
    options, known = _core.LineageOptions(), options_of(found)
    options.missing = _core.Missing[known["missing"]]
    options.seed = _options.count(known["seed"] if seed is None else seed, "seed", bits=64)
    options.threads = _options.thread_count(threads)
    numbers = {label: number for number, label in enumerate(found.labels)}
    plausible = [
        _core.PlausibleTree([[numbers[label] for label in path] for path in paths], *figures)
        for paths, *figures in found.plausible
    ]
    return _core.FittedLineages(
        found.tree._core, found.codes, found.df.tolist(), plausible, found.row_weights, options
    )
