"""Fills in the report's page."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from matplotlib.colors import to_hex

from midline._arrays import Floats, Points
from midline._bootstrap import Bootstrap
from midline._curve import plural
from midline._diagnose import Diagnosis, Refit, cells, verdict
from midline._finding import evidence, readable
from midline._report import explorer, figures
from midline._report.source import Source, settings
from midline._result import Fit
from midline.plot import _style
from midline.plot._rivals import group_colors, sweep_colors
from midline.plot._scene import scene

_MOST_COLUMNS = 12

# Each kind of finding: what it means to have none, and the section that shows it.
_CHECKS = {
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


def render(
    points: Points, diagnosis: Diagnosis, refits: Bootstrap, level: float, source: Source
) -> str:
    fit, names = diagnosis.fit, source.terms.columns
    view, columns = scene(points, fit, names), _liveliest(fit)
    shown = explorer.drawn_rows(points, diagnosis, view)
    interval = refits.interval(level, points[shown.rows])
    pictures, panels = figures.draw(points, diagnosis, refits, level, names, columns)
    rivals = group_colors(diagnosis) | {0: _style.INK}
    found = {finding.kind for finding in diagnosis.findings}
    if "no_curve" in found:
        found.add("branching")  # not looked for in a shapeless cloud, so not passed either
    widths: Floats = np.diff(interval[: len(view.xy)])

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.globals.update(plural=plural, evidence=evidence, readable=readable)
    return environment.get_template("page.html").render(
        source=source,
        fit=fit,
        diagnosis=diagnosis,
        verdict=verdict(diagnosis),
        sections={kind: section for kind, (_, section) in _CHECKS.items()},
        passed=[text for kind, (text, _) in _CHECKS.items() if kind not in found],
        dropped=int(np.isnan(fit.position).sum()),
        drawn=len(view.xy),
        data=explorer.payload(diagnosis, view, shown, columns, interval, source),
        pictures=pictures,
        panels=panels,
        starts=_table(diagnosis.starts, [rivals.get(r.group) for r in diagnosis.starts], False),
        smoothing=_table(diagnosis.smoothing, sweep_colors(diagnosis), True),
        level=f"{100 * level:g}%",
        replicates=len(refits.replicates),
        width=float(np.median(widths)),
        radius=float(np.median(refits.band(level).radius)),
        settings={**source.facts, **settings(points, fit)},
    )


def _liveliest(fit: Fit) -> list[int]:
    """The columns in which the curve moves most, in their own order."""
    spread = (fit.curve.vertices / fit.curve.scale).std(axis=0)
    return sorted(np.argsort(-spread, kind="stable")[:_MOST_COLUMNS].tolist())


def _table(refits: Sequence[Refit], colors: Sequence[Any], sweep: bool) -> list[dict[str, Any]]:
    return [
        {"refit": refit, "cells": cells(refit, sweep), "color": to_hex(color or "white")}
        for refit, color in zip(refits, colors, strict=True)
    ]
