"""Places new cells on a fit."""

import warnings
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from anndata import AnnData

from midline._cells.curves import curve_record
from midline._cells.records import CURVE, DEFAULT_KEYS, TREE
from midline._cells.representation import Choice, fitted_choice, match
from midline._cells.stored import stored_fit_in
from midline._cells.trees import tree_record
from midline._curves.curve import Curve, Projection
from midline._errors import FitWarning, InputError
from midline._input.options import DEFAULT_MISSING, Missing, flag
from midline._reference import check_space, doubt_of_distance, load_either
from midline._storage.files import is_stream
from midline._trees.tree import Assignment, Tree
from midline.tl._adata import check_target, naming_cells, store

if TYPE_CHECKING:
    from midline.tables.h5ad import AnnotatedTable

Reference: TypeAlias = AnnData | Curve | Tree | Projection | Assignment | str | PathLike[str]

_ADVICE = {
    "other_space": "Give them the fit's own PCA, with its mean and its loadings: "
    '(adata.X - reference.X.mean(axis=0)) @ reference.varm["PCs"]. If they have it, pass '
    "same_space=True"
}


def project(
    adata: AnnData,
    reference: Reference,
    key: str | None = None,
    *,
    use_rep: str | None = None,
    layer: str | None = None,
    same_space: bool = False,
    missing: Missing = DEFAULT_MISSING,
    threads: int | None = None,
    key_added: str | None = None,
    copy: bool = False,
) -> AnnData | None:
    """Place new cells on a curve or a tree that was fitted to others, on its scale.

    The cells must be in the fit's space: the same genes, normalising and scaling, and the mean and
    loadings of the same PCA. It warns when most of them are outliers. A cell's position does not
    depend on the other new cells.

    It stores the positions as `midline.tl.pseudotime` or `midline.tl.lineages` does, with the curve
    or tree but no verdict.

    Args:
        adata: The new cells.
        reference: An AnnData with a stored fit; a `midline.Curve`, `midline.Tree`, `midline.Fit` or
            `midline.Lineages`; or the path of a curve file, a tree file or an .h5ad.
        key: Which fit of an AnnData or an .h5ad, if it has several.
        use_rep: Where the coordinates are, if not under the names that the fit used. Genes are
            matched by name.
        layer: The layer that has them. A saved curve or tree does not record it, so pass it again.
        same_space: Accept cells that seem to have a PCA of their own, which are otherwise refused.
        missing: As in `midline.fit`.
        threads: As in `midline.fit`.
        key_added: Begins the results' names. By default the fit's key, or else "midline" for a
            curve and "midline_lineages" for a tree.
        copy: Return a copy with the results, and leave `adata` as it is.
    """
    choice = Choice(use_rep, layer=layer)
    if (stored := _stored(reference, key)) is not None:
        key, entry, fit = stored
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
    try:
        if not flag(same_space, "same_space"):
            check_space(fit, points, place.loadings(adata))
    except InputError as error:
        error.cause = error.advised(_ADVICE)
        raise
    with naming_cells(adata):
        rows = fit.project(points, missing=missing, threads=threads)
    if doubt := doubt_of_distance(rows, "cells"):
        warnings.warn(doubt, FitWarning, stacklevel=2)
    if isinstance(rows, Projection):
        return store(adata, curve_record(key_added, rows, place), copy)
    return store(adata, tree_record(key_added, rows, place), copy)


def _stored(reference: Any, key: str | None) -> tuple[str, Any, Curve | Tree] | None:
    """The key and the entry of the fit in an AnnData or in its file, whose matrices stay unread."""
    if isinstance(reference, AnnData):
        return stored_fit_in(reference, key)
    if not isinstance(reference, str | PathLike):
        return None
    from midline.tables import read_table
    from midline.tables.typed import is_hdf5

    if is_stream(path := Path(reference)) or not is_hdf5(path):
        return None
    with read_table(path) as table:
        return stored_fit_in(cast("AnnotatedTable", table).data, key)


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
