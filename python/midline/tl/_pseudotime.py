"""One curve through the cells, and the checks of it."""

import warnings
from typing import Any

from anndata import AnnData

import midline
from midline._cells import records
from midline._cells.curves import curve_record, diagnosis_key, diagnosis_record, stored_fit
from midline._cells.records import CURVE, DEFAULT_KEYS, DIAGNOSIS
from midline._cells.representation import Choice, choose
from midline._errors import FitWarning, InputError
from midline.tl._adata import check_target, naming_cells, per_cell, require_anndata, store
from midline.tl._roots import root_cells, warn_if_label
from midline.tl._stored import fitted_space


def pseudotime(
    adata: AnnData,
    use_rep: str | None = None,
    root: Any = None,
    *,
    groupby: str | None = None,
    n_pcs: int | None = None,
    layer: str | None = None,
    weights: Any = None,
    key_added: str = DEFAULT_KEYS[CURVE],
    copy: bool = False,
    **options: Any,
) -> AnnData | None:
    """Order the cells along one principal curve.

    Writes obs["midline_position"], obs["midline_distance"] and obs["midline_outlier"], and the
    curve, its options, its verdict and its findings in uns["midline"].

    Args:
        adata: The cells.
        use_rep: The coordinates: a key of obsm, or "X". By default "X_pca", or without that X if
            it has at most 50 genes.
        root: Where the process begins: cell names, indices, a mask, or labels in a column of obs.
            An integer is an index. By default uns["iroot"], unless an end is pinned.
        groupby: The column that has the root's label. Text that has one meaning needs none.
        n_pcs: Use only this many leading columns of `use_rep`.
        layer: Use this layer as the coordinates.
        weights: A column of obs, or a value for each cell.
        key_added: Takes the place of "midline" in the results' names.
        copy: Return a copy with the results, and leave `adata` as it is.
        options: Any other argument of `midline.fit`, such as `closed` or `df`.
    """
    check_target(adata, key_added, CURVE, copy)
    if "columns" in options:
        raise InputError("choose the coordinates with use_rep and n_pcs, not with columns")
    place = choose(adata, Choice(use_rep, n_pcs, layer))
    pinned = any(options.get(pin) is not None for pin in ("pin_start", "pin_end"))
    rows = None if pinned and root is None else root_cells(adata, root, groupby)
    warn_if_label(adata, root, groupby)
    weights = per_cell(adata, weights, "weights")
    with naming_cells(adata):
        fit = midline.fit(place.read(adata), weights, root=rows, columns=place.names, **options)
    return store(adata, curve_record(key_added, fit, place), copy)


def diagnose(
    adata: AnnData, key: str | None = None, *, threads: int | None = None, copy: bool = False
) -> midline.Diagnosis | AnnData:
    """Look for reasons to doubt the curve that `pseudotime` stored, such as branching.

    Writes obs["midline_diagnosis_findings"], the kinds of finding that involve each cell, and the
    tables of findings and refits in uns["midline_diagnosis"].

    Args:
        adata: The cells that were fitted.
        key: The `key_added` of the fit, if there are several.
        threads: None uses every core. The result does not depend on it.
        copy: Return a copy with the results, and leave `adata` as it is.

    Returns:
        The `Diagnosis`, to print or plot, or with `copy` the copy.
    """
    require_anndata(adata)
    key, entry = records.find(adata.uns, key, CURVE)
    check_target(adata, diagnosis_key(key), DIAGNOSIS, copy)
    if "n_obs" not in entry:
        raise InputError(
            "these cells were placed on the curve, or it is a classic one. Only a fit by "
            "midline.tl.pseudotime can be diagnosed"
        )
    fit = stored_fit(adata, key)
    points = fitted_space(adata, entry, fit.curve).read(adata)
    try:
        diagnosis = midline.diagnose(points, fit, threads=threads)
    except InputError as error:
        if error.row is None:
            raise
        raise InputError(
            "the coordinates have changed since the fit. Run midline.tl.pseudotime again"
        ) from error
    if entry["n_obs"] != adata.n_obs:
        warnings.warn(
            f"the curve was fitted to {entry['n_obs']:,} cells, but is checked against "
            f"{adata.n_obs:,}. Run midline.tl.pseudotime again to judge a fit to these",
            FitWarning,
            stacklevel=2,
        )
    copied = store(adata, diagnosis_record(key, diagnosis), copy)
    return diagnosis if copied is None else copied
