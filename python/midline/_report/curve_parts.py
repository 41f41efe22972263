"""The parts of the report that are about a single curve."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_hex

from midline._checks.bootstrap import Bootstrap
from midline._checks.diagnose import Diagnosis, Refit, cells
from midline._input.arrays import Names, Points
from midline._report import explorer, figures
from midline._report.parts import Parts
from midline.plot import _style
from midline.plot._rivals import group_colors, sweep_colors
from midline.plot._scene import scene, select

_CHECKS = {
    "underfit": ("No bends left in the residuals", "residuals"),
    "not_converged": ("The descent converged", "convergence"),
    "start_sensitive": ("No other start gives a rival", "starts"),
    "smoothing_sensitive": ("Stable under other smoothing", "smoothing"),
    "tied_projections": ("Rows have one clear place", "curve"),
    "single_point_bend": ("No bend rests on one row", "curve"),
    "outliers": ("Few or no outliers", "residuals"),
    "gap": ("No empty stretch", "residuals"),
    "loop": ("No unclosed loop", "curve"),
    "branching": ("No branches", "curve"),
    "no_curve": ("Better than a shapeless cloud", "curve"),
    "unequal_scales": ("No one column dominates", "columns"),
}
# With times the route is not searched for, and these are all the checks that are sure to be made.
_IF_TIMED = {
    "time_conflict": ("The rows follow their times", "curve"),
    "start_sensitive": ("Resampling keeps the order", "uncertainty"),
    **{kind: _CHECKS[kind] for kind in ("not_converged", "outliers", "gap")},
}


def curve_parts(
    points: Points, diagnosis: Diagnosis, refits: Bootstrap, level: float, names: Names | None
) -> Parts:
    fit = diagnosis.fit
    view, columns = scene(points, fit, names), explorer.liveliest([fit.curve])
    shown = select(points, fit, explorer.drawn_rows(diagnosis.findings, view))
    pictures, panels = figures.draw(points, diagnosis, refits, level, names, columns)
    rivals = group_colors(diagnosis) | {0: _style.INK}
    timed = fit.options.get("time") is not None
    values = {
        "timed": timed,
        "pictures": pictures,
        "panels": panels,
        "starts": _table(diagnosis.starts, [rivals.get(r.group) for r in diagnosis.starts], False),
        "smoothing": _table(diagnosis.smoothing, sweep_colors(diagnosis), True),
        "radius": float(np.median(refits.band(level).radius)),
    }
    interval = refits._of_rows(level, shown.rows)
    checks = _IF_TIMED if timed else _CHECKS
    if fit.curve.lonlat:
        checks = {kind: check for kind, check in checks.items() if kind != "unequal_scales"}
    return Parts("curve.html", values, checks, view, shown, interval)


def _table(refits: Sequence[Refit], colors: Sequence[Any], sweep: bool) -> list[dict[str, Any]]:
    return [
        {"refit": refit, "cells": cells(refit, sweep), "color": to_hex(color or "white")}
        for refit, color in zip(refits, colors, strict=True)
    ]
