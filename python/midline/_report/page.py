"""Fills in the report's page, with what a curve's and a tree's have in common."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from midline._checks.bootstrap import Bootstrap
from midline._checks.diagnose import Diagnosis
from midline._checks.refitting import curves_of
from midline._checks.tree_bootstrap import TreeBootstrap
from midline._checks.tree_diagnose import TreeDiagnosis
from midline._input.arrays import Points
from midline._remarks.finding import Finding, remarks
from midline._report import explorer
from midline._report.curve_parts import curve_parts
from midline._report.source import Source, settings
from midline._report.tree_parts import tree_parts
from midline._words import plural, readable


def render(
    points: Points,
    diagnosis: Diagnosis | TreeDiagnosis,
    refits: Bootstrap | TreeBootstrap,
    level: float,
    source: Source,
) -> str:
    fit, names = diagnosis.fit, source.terms.columns
    if isinstance(diagnosis, Diagnosis):
        parts = curve_parts(points, diagnosis, cast(Bootstrap, refits), level, names)
    else:
        parts = tree_parts(points, diagnosis, cast(TreeBootstrap, refits), level, names)
    found = {finding.kind for finding in diagnosis.findings}
    if "no_curve" in found:
        found |= parts.checks.keys()  # passing the other checks means nothing in a shapeless cloud
    drawn = len(parts.view.xy)

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.globals.update(plural=plural, evidence=_evidence, readable=readable, ranked=_ranked)
    return environment.get_template(parts.template).render(
        parts.values,
        source=source,
        fit=fit,
        diagnosis=diagnosis,
        verdict=diagnosis.verdict,
        stability=_stability(diagnosis.verdict.stability),
        warnings=[
            *source.warnings,
            *remarks(None, diagnosis.findings, fit.warnings).other_warnings(),
        ],
        sections={kind: section for kind, (_, section) in parts.checks.items()},
        passed=[text for kind, (text, _) in parts.checks.items() if kind not in found],
        dropped=int(np.isnan(fit.distance).sum()),
        drawn=drawn,
        data=explorer.payload(diagnosis, parts.view, parts.shown, parts.interval, source),
        level=f"{100 * level:g}%",
        replicates=len(refits.replicates),
        width=float(np.nanmedian(np.diff(parts.interval[:drawn]))),
        length=max(curve.length for curve in curves_of(fit)),
        settings={**source.facts, **settings(points, fit)},
    )


def _ranked(findings: Sequence[Finding]) -> dict[str, list[Finding]]:
    ranks = {
        "Doubts": [finding for finding in findings if finding.doubt],
        "Notes": [finding for finding in findings if not finding.doubt],
    }
    return {heading: own for heading, own in ranks.items() if own}


def _evidence(finding: Finding) -> dict[str, str]:
    return {name.replace("_", " "): readable(value) for name, value in finding.evidence.items()}


def _stability(value: float) -> str:
    """Rounded down, as in a summary."""
    return "not measured" if math.isnan(value) else f"{math.floor(100 * value + 0.05) / 100:g}"
