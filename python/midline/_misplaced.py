"""Signs that new rows are not in the space of a fit, for `tl.project` and `midline project`."""

from typing import Any, NamedTuple

import numpy as np

from midline._arrays import Points
from midline._curve import Projection
from midline._tree import Assignment

OWN_PCA = "New cells need the fit's own PCA, with its mean and its loadings"
# Chance leaves a mean of about one standard deviation over the root of the number of cells.
_CENTRED = 1e-5


class Pca(NamedTuple):
    """What an AnnData or its file says of its PCA. The names are pandas indices."""

    cells: Any
    genes: Any
    loadings: Any | None


def pca_of(data: Any) -> Pca:
    loadings = np.asarray(data.varm["PCs"]) if "PCs" in data.varm else None
    return Pca(data.obs.index, data.var_names, loadings)


def doubt_of_distance(rows: Projection | Assignment, noun: str) -> str:
    far, count = int(rows.outlier.sum()), len(rows.outlier)
    return f"{far / count:.0%} of the {noun} are far from the fit" if 2 * far > count else ""


def doubt_of_pca(new: Pca, reference: Pca, points: Points) -> str:
    """Another PCA can put cells near the curve and in the wrong place, which nothing else shows."""
    shared = new.genes.isin(reference.genes) & reference.genes.is_unique
    if shared.any() and new.loadings is not None and reference.loadings is not None:
        rows = reference.genes.get_indexer(new.genes[shared])
        ours = new.loadings[shared, : points.shape[1]]
        theirs = reference.loadings[rows, : points.shape[1]]
        if ours.shape != theirs.shape or not np.allclose(ours, theirs, atol=1e-6):
            return 'the loadings in varm["PCs"] differ from those of the reference'
    # Only the whole reference has a mean of 0 in its own PCA.
    same = len(new.cells) == len(reference.cells) and new.cells.isin(reference.cells).all()
    if len(points) and not same and _centred(points):
        return "the cells are centred on their own mean, as pp.pca and tl.ingest leave them"
    return ""


def _centred(points: Points) -> bool:
    return bool((np.abs(points.mean(0, float)) < _CENTRED * points.std(0, float)).all())
