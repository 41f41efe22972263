"""Places new cells on a fit."""

import warnings
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from anndata import AnnData

from midline._arrays import Points
from midline._cells.curves import curve_record
from midline._cells.records import CURVE, DEFAULT_KEYS, TREE, fit_in
from midline._cells.representation import Choice, match
from midline._cells.trees import tree_record
from midline._curve import Curve, Projection
from midline._errors import FitWarning, InputError
from midline._loading import load_either
from midline._options import DEFAULT_MISSING, Missing
from midline._tree import Assignment, Tree
from midline.tl._adata import check_target, naming_cells, store
from midline.tl._stored import find, fitted_choice

Reference: TypeAlias = AnnData | Curve | Tree | Projection | Assignment | str | PathLike[str]

_WAY_OUT = (
    "New cells need the fit's own PCA, with its mean and its loadings: "
    '(adata.X - reference.X.mean(axis=0)) @ reference.varm["PCs"]'
)
# Chance leaves a mean of about one standard deviation over the root of the number of cells.
_CENTRED = 1e-5


def project(
    adata: AnnData,
    reference: Reference,
    key: str | None = None,
    *,
    use_rep: str | None = None,
    layer: str | None = None,
    missing: Missing = DEFAULT_MISSING,
    threads: int | None = None,
    key_added: str | None = None,
    copy: bool = False,
) -> AnnData | None:
    """Place cells on a curve or a tree that was fitted to others, on its scale.

    Writes the positions as `pseudotime` or `lineages` does, and the curve or tree with them. The
    cells must be in the fit's space: the same normalising, and the mean and loadings of its PCA.

    Args:
        adata: The new cells.
        reference: An AnnData with a stored fit, a `Curve` or a `Tree`, what `midline.fit` or
            `midline.lineages` returned, or the path of a curve file or a tree file.
        key: Which fit of an AnnData, if it has several.
        use_rep, layer: Where the coordinates are, if not where the fit's were. Genes are matched
            by name.
        missing, threads: As in `midline.fit`.
        key_added: Begins the results' names. By default the fit's key, or else "midline" for a
            curve and "midline_lineages" for a tree.
        copy: Return a copy with the results, and leave `adata` as it is.
    """
    choice = Choice(use_rep, layer=layer)
    if isinstance(reference, AnnData):
        key, entry = find(reference, key, CURVE, TREE)
        fit = fit_in(entry)
        choice = fitted_choice(entry) if choice == Choice() else choice
    elif key is not None:
        raise InputError("key chooses among the fits of an AnnData. Name results with key_added")
    else:
        fit = _curve_or_tree(reference)
    kind = CURVE if isinstance(fit, Curve) else TREE
    key_added = (key or DEFAULT_KEYS[kind]) if key_added is None else key_added
    check_target(adata, key_added, kind, copy)

    place = match(adata, fit.columns, fit.dimensions, choice)
    points = place.read(adata)
    with naming_cells(adata):
        rows = fit.project(points, missing=missing, threads=threads)
    doubt = ""
    if isinstance(reference, AnnData) and place.use_rep == "X_pca":
        doubt = _doubt_of_pca(adata, reference, points)
    if not doubt and 2 * rows.outlier.sum() > adata.n_obs:
        doubt = f"{rows.outlier.mean():.0%} of the cells are far from the fit"
    if doubt:
        warnings.warn(f"{doubt}. {_WAY_OUT}", FitWarning, stacklevel=2)
    if isinstance(rows, Projection):
        return store(adata, curve_record(key_added, rows, place), copy)
    return store(adata, tree_record(key_added, rows, place), copy)


def _curve_or_tree(reference: Any) -> Curve | Tree:
    if isinstance(reference, str | PathLike):
        return load_either(reference)
    if isinstance(reference, Projection):
        return reference.curve
    if isinstance(reference, Assignment):
        return reference.tree
    if not isinstance(reference, Curve | Tree):
        raise TypeError("reference must be an AnnData, a Curve, a Tree, a fit or a file's path")
    return reference


def _doubt_of_pca(adata: AnnData, reference: AnnData, points: Points) -> str:
    """Another PCA can put cells near the curve and in the wrong place, which nothing else shows."""
    shared = adata.var_names.isin(reference.var_names) & reference.var_names.is_unique
    if shared.any() and "PCs" in adata.varm and "PCs" in reference.varm:
        rows = reference.var_names.get_indexer(adata.var_names[shared])
        ours = np.asarray(adata.varm["PCs"])[shared, : points.shape[1]]
        theirs = np.asarray(reference.varm["PCs"])[rows, : points.shape[1]]
        if ours.shape != theirs.shape or not np.allclose(ours, theirs, atol=1e-6):
            return 'the loadings in varm["PCs"] differ from those of the reference'
    new = len(points) > 0 and not adata.obs_names.isin(reference.obs_names).all()
    if new and (np.abs(points.mean(0, float)) < _CENTRED * points.std(0, float)).all():
        return "the cells are centred on their own mean, as pp.pca and tl.ingest leave them"
    return ""
