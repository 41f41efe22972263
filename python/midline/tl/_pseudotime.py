"""One curve through the cells, and the checks of it."""

from typing import Any

from anndata import AnnData

import midline
from midline._cells.columns import per_cell
from midline._cells.curves import curve_record
from midline._cells.records import CURVE, DEFAULT_KEYS
from midline._cells.representation import Choice, choose
from midline._cells.roots import root_cells, warn_if_label
from midline._errors import InputError
from midline._reference import record_space
from midline.tl._adata import check_target, naming_cells, store


def pseudotime(
    adata: AnnData,
    use_rep: str | None = None,
    root: Any = None,
    *,
    groupby: str | None = None,
    n_pcs: int | None = None,
    layer: str | None = None,
    weights: Any = None,
    time: Any = None,
    passes: Any = None,
    key_added: str = DEFAULT_KEYS[CURVE],
    copy: bool = False,
    **options: Any,
) -> AnnData | None:
    """Order the cells along one principal curve.

    It stores these, where `key_added` takes the place of "midline":

    - `obs["midline_position"]`, `_distance` and `_outlier`, as in `midline.Fit`. `_root`,
      `_weight`, `_time` and `_passes` follow if those were given.
    - `uns["midline"]`: the `curve` as JSON; `params`; the verdict as `trust`, `stability`, `reason`
      and `advice`; the table `findings`; and `length`, `df`, `converged` and the fit's other
      figures.

    Args:
        adata: The cells.
        use_rep: The coordinates: a key of `obsm`, with or without its "X_", or "X". By default
            "X_pca", or without that `X` if it has at most 50 genes.
        root: The cells where the process begins: names, indices, a mask, or labels in a column of
            `obs`, such as "HSC". An integer is an index, so write "3" for a cluster. By default
            `uns["iroot"]`, unless there is a pin or a `time`.
        groupby: The column of `obs` that has the root's label. It is needed if the label is a
            number, means other cells in another column, or is also a cell's name.
        n_pcs: Use only this many leading columns of `use_rep`.
        layer: Use this layer as the coordinates. A sparse one is made dense.
        weights: A column of `obs`, or a value for each cell.
        time: Such as the day of collection: a column of `obs`, or a value for each cell. It sets
            the route and the direction, so its agreement with the result is no evidence for the
            fit.
        passes: Labels, given in the same way, for series that have their own clocks, such as
            donors.
        key_added: Begins the results' names.
        copy: Return a copy with the results, and leave `adata` as it is.
        **options: Passed to `midline.fit`, such as `closed` or `df`.
    """
    check_target(adata, key_added, CURVE, copy)
    if "columns" in options:
        raise InputError("choose the coordinates with use_rep and n_pcs, not with columns")
    place = choose(adata, Choice(use_rep, n_pcs, layer))
    pinned = any(options.get(pin) is not None for pin in ("pin_start", "pin_end"))
    rows = (
        None if (pinned or time is not None) and root is None else root_cells(adata, root, groupby)
    )
    warn_if_label(adata, root, groupby)
    weights = per_cell(adata, weights, "weights")
    options |= {"time": per_cell(adata, time, "time"), "passes": per_cell(adata, passes, "passes")}
    points = place.read(adata)
    with naming_cells(adata):
        fit = midline.fit(points, weights, root=rows, columns=place.names, **options)
    record_space(fit.curve, points, place.loadings(adata))
    return store(adata, curve_record(key_added, fit, place), copy)
