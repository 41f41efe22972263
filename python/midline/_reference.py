"""A fit as the reference for new rows: opening it, and whether they are in its space."""

from os import PathLike

import numpy as np

from midline import _core
from midline._curves.curve import Curve, Projection
from midline._input.arrays import Names, Points, is_dask
from midline._storage import saved as _saved
from midline._trees.tree import Assignment, Tree

# The genes' names, and a row of loadings for each.
Loadings = tuple[Names, Points]
NO_LOADINGS: Loadings = ((), np.empty((0, 0)))


def load_either(path: str | PathLike[str]) -> Curve | Tree:
    saved = _saved.load(path, lambda text: _saved.decode(text, "either"))
    return Curve._opened(saved) if isinstance(saved, _core.SavedCurve) else Tree._opened(saved)


def record_space(fit: Curve | Tree, points: Points, loadings: Loadings = NO_LOADINGS) -> None:
    """Has a new fit remember the PCA that these points are in, if they are in one."""
    if fit._space is None and not is_dask(points):
        fit._space = _core.Space.of(points, *loadings)


def check_space(fit: Curve | Tree, points: Points, loadings: Loadings = NO_LOADINGS) -> None:
    """Another PCA can put rows near the curve and in the wrong place, which nothing else shows."""
    if fit._space is not None and not is_dask(points):
        fit._space.check(points, *loadings)


def doubt_of_distance(rows: Projection | Assignment, noun: str) -> str:
    far, count = int(rows.outlier.sum()), len(rows.outlier)
    return (
        f"{far / count:.0%} of the {noun} are far from the fit. They need the units and the "
        "scaling of the fitted ones, and any PCA must be the fit's own."
        if 2 * far > count
        else ""
    )
