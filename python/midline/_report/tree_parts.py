"""The parts of the report that are about lineages."""

import numpy as np
from numpy.typing import NDArray

from midline._checks.refitting import options_of
from midline._checks.tree_bootstrap import TreeBootstrap
from midline._checks.tree_diagnose import TreeDiagnosis, tree_cells
from midline._input.arrays import Names, Points, floats
from midline._report import explorer, figures
from midline._report.parts import Parts
from midline._trees.lineages import Lineages
from midline._words import readable
from midline.plot._scene import FEWER_DOTS, Shown, in_plane, sample

_CHECKS = {
    "no_curve": ("Better than a shapeless cloud", "curve"),
    "not_converged": ("The descent converged", "curve"),
    "loop": ("No branches rejoin", "curve"),
    "disconnected": ("Every cluster joins a root", "tree"),
    "outliers": ("Few or no outliers", "residuals"),
    "unequal_scales": ("No one column dominates", "curve"),
}
_IF_RESAMPLED = {"weak_edge": ("Every edge is well supported", "rivals")}
_IF_GIVEN = {
    "split_cluster": ("Each label lies in one place", "curve"),
    "scattered_cluster": ("No label is scattered", "curve"),
    "mixed_cluster": ("Lineages meet their clusters", "curve"),
}


def tree_parts(
    points: Points,
    diagnosis: TreeDiagnosis,
    refits: TreeBootstrap,
    level: float,
    names: Names | None,
) -> Parts:
    found, options = diagnosis.fit, options_of(diagnosis.fit)
    vertices = np.vstack([curve.vertices for curve in found.curves])
    sampled = _select(points, found, sample(len(points), FEWER_DOTS))
    view = in_plane(
        sampled, len(points), names, vertices, found.curves[0].scale, None, found.curves[0].lonlat
    )
    shown = _select(points, found, explorer.drawn_rows(diagnosis.findings, view))
    interval = refits.interval(level, points[shown.rows])
    pictures, rivals = figures.draw_tree(diagnosis, view, interval[: len(view.xy)], level)
    values = {
        "pictures": pictures,
        "rivals": rivals,
        "lineages": _lineage_cells(found),
        "trees": tree_cells(diagnosis),
    }
    checks = (
        (_IF_RESAMPLED if options["resamples"] else {})
        | (_IF_GIVEN if options["clusters"] == "given" else {})
        | _CHECKS
    )
    return Parts("tree.html", values, checks, view, shown, interval)


def _select(points: Points, found: Lineages, rows: NDArray[np.intp]) -> Shown:
    """Those of `rows` that can be drawn. One on no lineage has no nearest point to fill a gap."""
    own = floats(points[rows], "x")
    nearest, lineage = own.copy(), found.weights[rows].argmax(axis=1)
    for number, curve in enumerate(found.curves):
        on = (lineage == number) & ~np.isnan(found.mean_position[rows])
        if on.any():
            nearest[on] = curve(found.position[rows[on], number])
    filled = np.where(np.isnan(own), nearest, own)
    kept = ~np.isnan(filled).any(axis=1)
    rows = rows[kept]
    return Shown(rows, filled[kept], nearest[kept], found.mean_position[rows], found.outlier[rows])


def _lineage_cells(found: Lineages) -> list[dict[str, str]]:
    return [
        {
            "lineage to": str(path[-1]),
            "rows": f"{np.count_nonzero(weights):,}",
            "length": readable(curve.length, 4),
            "df": f"{df:.1f}",
            "clusters": " > ".join(map(str, path)),
        }
        for path, curve, weights, df in zip(
            found.paths, found.curves, found.weights.T, found.df, strict=True
        )
    ]
