"""The checks of a stored curve or tree."""

import warnings
from typing import cast

from anndata import AnnData

import midline
from midline._cells import records
from midline._cells.curves import stored_fit
from midline._cells.diagnoses import diagnosis_key, diagnosis_record
from midline._cells.records import CURVE, DIAGNOSIS, TREE
from midline._cells.trees import stored_lineages
from midline._errors import FitWarning, InputError
from midline.tl._adata import check_target, require_anndata, store
from midline.tl._stored import fitted_space


def diagnose(
    adata: AnnData, key: str | None = None, *, threads: int | None = None, copy: bool = False
) -> midline.Diagnosis | midline.TreeDiagnosis | AnnData:
    """Explain the verdict of a stored curve or of stored lineages, as `midline.diagnose` does.

    It stores these, which for lineages begin with "midline_lineages":

    - `obs["midline_diagnosis_findings"]`: the kinds of finding that involve each cell, or NaN.
    - `uns["midline_diagnosis"]`: the `verdict`, and the tables `findings`, `starts` and
      `smoothing`. For lineages, `trees` replaces the last two.

    Args:
        adata: The cells that were fitted. It warns if their number has changed.
        key: The `key_added` of the fit, if there are several. A curve is chosen before lineages.
        threads: None uses every core. The result does not depend on it.
        copy: Return a copy with the results, and leave `adata` as it is.

    Returns:
        A `midline.Diagnosis` or `midline.TreeDiagnosis` to print or plot, or with `copy` the copy.
    """
    require_anndata(adata)
    kinds = [CURVE] if key is None and records.entries(adata.uns, CURVE) else [CURVE, TREE]
    key, entry = records.find(adata.uns, key, *kinds)
    check_target(adata, diagnosis_key(key), DIAGNOSIS, copy)
    is_curve = entry["kind"] == CURVE
    tool = "midline.tl.pseudotime" if is_curve else "midline.tl.lineages"
    if ("n_obs" if is_curve else "centres") not in entry:
        how = "on the curve, or it is a classic one" if is_curve else "on the tree"
        raise InputError(f"these cells were placed {how}. Only a fit by {tool} can be diagnosed")
    fit = (
        stored_fit(adata, key) if is_curve else cast(midline.Lineages, stored_lineages(adata, key))
    )
    points = fitted_space(adata, entry, records.fit_in(entry)).read(adata)
    try:
        diagnosis = midline.diagnose(points, fit, threads=threads)
    except InputError as error:
        if error.row is None:
            raise
        raise InputError(f"the coordinates have changed since the fit. Run {tool} again") from error
    if entry["n_obs"] != adata.n_obs:
        warnings.warn(
            f"the {'curve' if is_curve else 'tree'} was fitted to {entry['n_obs']:,} cells, but is "
            f"checked against {adata.n_obs:,}. Run {tool} again to judge a fit to these",
            FitWarning,
            stacklevel=2,
        )
    copied = store(adata, diagnosis_record(key, diagnosis), copy)
    return diagnosis if copied is None else copied
