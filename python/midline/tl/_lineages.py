"""Branching lineages through the cells."""

from numbers import Integral
from typing import Any

import pandas as pd
from anndata import AnnData

import midline
from midline._cells.columns import per_cell
from midline._cells.records import DEFAULT_KEYS, TREE
from midline._cells.representation import Choice, choose
from midline._cells.roots import root_cells, warn_if_label
from midline._cells.trees import tree_record
from midline._errors import InputError
from midline._input import clusters as _clusters
from midline._input.arrays import quoted
from midline._reference import record_space
from midline.tl._adata import check_target, naming_cells, store


def lineages(
    adata: AnnData,
    clusters: Any = None,
    root: Any = None,
    *,
    groupby: str | None = None,
    ends: Any = None,
    use_rep: str | None = None,
    n_pcs: int | None = None,
    layer: str | None = None,
    weights: Any = None,
    time: Any = None,
    key_added: str = DEFAULT_KEYS[TREE],
    copy: bool = False,
    **options: Any,
) -> AnnData | None:
    """Join clusters of cells in a tree for each root, and fit a curve from there to each leaf.

    It stores these, where `key_added` takes the place of "midline_lineages":

    - `obsm["midline_lineages_positions"]` and `_weights`, cells x lineages, as in
      `midline.Lineages`. A cell on no lineage has NaN positions.
    - `obs["midline_lineages_position"]`, their weighted mean, with `_distance`, `_outlier` and
      `_cluster`. The cluster is text, and names the part if a label was split. `_weight` follows if
      weights were given.
    - `obs["midline_lineages_position_LEAF"]` for the lineage to each leaf, to colour by. A slash, a
      backslash or an unprintable character in the label becomes `_`, and `_2`, `_3` and so on are
      added if the name is taken. The table `lineages` has each name in `column`.
    - `uns["midline_lineages"]`: the `tree` as JSON; `params`; the verdict as `trust`, `stability`,
      `reason` and `advice`; `centres`; `converged`; and the tables `lineages`, `edges`, `rivals`
      and `findings`. A finding's `clusters` and `evidence` are JSON, and its cells are only
      counted.

    Args:
        adata: The cells.
        clusters: A column of `obs`, such as "leiden", or a label for each cell. By default the
            clusters are found.
        root: The label of the first cluster, or a list of labels as text for a tree each. Or cells,
            in any form that `midline.tl.pseudotime` takes. Cells that lie together stand for the
            cluster that holds most of them, and cells in several places for a root in each. With
            labels such as Leiden's, 3 is refused: write "3" for the cluster or `[3]` for the cell.
            By default the earliest cells if there is a `time`, or else `uns["iroot"]`.
        groupby: The column of `obs` that has the root's label. A list of integers, or of labels
            that are also cells' names, means cells unless this names the column of `clusters`.
        ends: The labels of clusters that must be leaves.
        **options: Passed to `midline.lineages`, such as `df`, `resamples` or `seed`.

    The other arguments are as in `midline.tl.pseudotime`.
    """
    check_target(adata, key_added, TREE, copy)
    place = choose(adata, Choice(use_rep, n_pcs, layer))
    labels = per_cell(adata, clusters, "clusters")
    known = () if labels is None else _clusters.encode(labels, adata.n_obs).labels
    if _names_clusters(adata, root, groupby, clusters, known):
        start = {"root": root}
    elif root is None and time is not None:
        start = {}
    else:
        start = {"root_rows": _root_rows(adata, root, groupby, known)}
        warn_if_label(adata, root, groupby)
    options["weights"] = per_cell(adata, weights, "weights")
    options["time"] = per_cell(adata, time, "time")
    points = place.read(adata)
    with naming_cells(adata):
        found = midline.lineages(points, labels, ends=ends, columns=place.names, **start, **options)
    record_space(found.tree, points, place.loadings(adata))
    column = clusters if isinstance(clusters, str) else None
    return store(adata, tree_record(key_added, found, place, column), copy)


def _names_clusters(
    adata: AnnData, root: Any, groupby: str | None, clusters: Any, labels: tuple[Any, ...]
) -> bool:
    """Whether `root` has labels of `clusters`, and not cells."""
    if root is None:
        return False
    if groupby is not None:
        return isinstance(clusters, str) and groupby == clusters
    if not pd.api.types.is_list_like(root):
        return _is_cluster(root, labels)
    texts = {label for label in labels if isinstance(label, str)}
    if not len(root) or not all(isinstance(each, str) and each in texts for each in root):
        return False
    # Cells are often named "0", "1", ..., as Leiden's clusters are. Such a list may mean either.
    return not all(each in adata.obs_names for each in root)


def _is_cluster(root: Any, labels: tuple[Any, ...]) -> bool:
    label = {str(each): each for each in labels}.get(_clusters.name_of(root, labels))
    if isinstance(root, Integral) and isinstance(label, str):
        raise InputError(
            f'root {root} may be a cluster or the index of a cell. Pass root="{label}" for the '
            f"cluster, or root=[{root}] for the cell"
        )
    numbered = labels and all(isinstance(each, Integral) for each in labels)
    return label is not None or bool(numbered and isinstance(root, Integral))


def _root_rows(adata: AnnData, root: Any, groupby: str | None, labels: tuple[Any, ...]) -> Any:
    choices = f"The clusters are {quoted([str(each) for each in labels], 30)}"
    try:
        rows = root_cells(adata, root, groupby)
        if rows is None:
            raise InputError("pass root: the cluster or the cells where the lineages begin")
    except InputError as error:
        if not labels or groupby is not None:
            raise
        raise InputError(f"{error.cause}. {choices}") from None
    return rows
