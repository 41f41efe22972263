"""Gathers from an AnnData what `trends` and `compare` need."""

import warnings
from typing import Any

import numpy as np
from anndata import AnnData

from midline._along.covariates import columns_of
from midline._along.evidence import MANY_FEATURES
from midline._along.positions import Positions, lineage_name, positions_of
from midline._along.study import Study, fitted_among
from midline._cells.adjusting import find_depth, fitted_genes
from midline._cells.columns import column, per_cell
from midline._cells.curves import stored_rows, stored_weights
from midline._cells.genes import Genes
from midline._cells.records import CURVE, TREE, entries
from midline._cells.trees import stored_lineages
from midline._cells.trends import Origin
from midline._errors import FitWarning, InputError
from midline._input import options as _options
from midline._input.arrays import vector
from midline.tl._adata import require_anndata
from midline.tl._stored import find

_NO_DEPTH = (
    "the cells' sequencing depth is neither stored nor plain from the matrix, so genes that only "
    "follow it may be called. Name a column of total counts with depth, or pass depth=False"
)


def source_of(adata: AnnData, key: Any, tool: str, tree: bool = False) -> str:
    """The key of a fit, or a column of obs. With `tree`, lineages come before a curve."""
    require_anndata(adata)
    stored = isinstance(key, str) and key in entries(adata.uns)
    if isinstance(key, str) and key in adata.obs and not stored:
        return key
    # scanpy's pictures take genes in this place, and so do ours.
    named = isinstance(key, str) and key not in adata.var_names and key not in adata.var
    if key is not None and not stored and not named:
        raise InputError(
            "the second argument is key, the name of a fit or of a column of obs with positions. "
            f"Pass genes by keyword: midline.tl.{tool}(adata, genes=...)"
        )
    only_trees = tree and key is None and entries(adata.uns, TREE)
    return find(adata, key, *([TREE] if only_trees else [CURVE, TREE]))[0]


def positions(adata: AnnData, key: str, weights: Any = None, period: Any = None) -> Positions:
    """From a stored fit, or else from a column of obs."""
    if key in entries(adata.uns, TREE):
        return positions_of(stored_lineages(adata, key), weights, period)
    if key not in entries(adata.uns, CURVE):
        given = vector(column(adata.obs, key, "key"), f'obs["{key}"]', adata.n_obs, "cells")
        return positions_of(given, weights, period)
    factors = [each for each in (stored_weights(adata, key), weights) if each is not None]
    return positions_of(stored_rows(adata, key), np.prod(factors, 0) if factors else None, period)


def study_in(
    source: str,
    among: Genes,
    *,
    genes: Any,
    lineage: Any,
    groups: Any,
    covariates: Any,
    samples: Any,
    depth: Any,
    fitted_to: Any,
    weights: Any,
    period: float | None,
    df: float | None,
    threads: int | None,
) -> tuple[Study, Origin]:
    adata = among.data
    tested = range(len(among.var)) if genes is None else sorted(among.indices(genes))
    if not tested:
        raise InputError("genes selects no gene")
    more = _options.row_weights(per_cell(adata, weights, "weights"), adata.n_obs)
    rows = positions(adata, source, more, period)
    if lineage is not None and not rows.branched:
        raise InputError(f'lineage chooses among the lineages of a tree, and "{source}" is not one')
    rows = _occupied(rows) if lineage is None else rows.only(lineage)
    features = among.features()

    given = {"groups": groups, "samples": samples, "depth": depth}
    params = {name: each for name, each in given.items() if isinstance(each, str)}
    if depth is True:
        depth, params["depth"] = find_depth(among, features, threads)  # type: ignore[assignment]
        if depth is None and len(among.var) >= MANY_FEATURES:
            warnings.warn(_NO_DEPTH, FitWarning, 3)
    elif depth is not False and depth is not None:
        depth = vector(per_cell(adata, depth, "depth"), "depth", adata.n_obs, "cells")
    if fitted_to is None:
        fitted_to = fitted_genes(among, source)
    else:
        fitted_to = fitted_among(fitted_to, len(among.var), lambda g: among.indices(g, "fitted_to"))
    study = Study(
        rows,
        features,
        groups=None if groups is None else column(adata.obs, groups, "groups"),
        covariates=_covariates(adata, covariates),
        samples=per_cell(adata, samples, "samples"),
        depth=None if depth is False else depth,
        fitted_to=fitted_to,
        tested=tested,
        df=df,
        threads=threads,
    )
    return study, Origin(among, tested, source, params)


def _covariates(adata: AnnData, given: Any) -> dict[str, Any]:
    """Columns of obs by their names, or values as `midline.trends` takes them."""
    names = [given] if isinstance(given, str) else given
    few = isinstance(names, list | tuple) and len(names) != adata.n_obs
    if few and all(isinstance(name, str) for name in names):
        return {name: column(adata.obs, name, "covariates") for name in names}
    columns = columns_of(given, adata.n_obs)
    return {name: per_cell(adata, values, "covariates") for name, values in columns.items()}


def _occupied(rows: Positions) -> Positions:
    """A subset of the cells may have none on some lineage."""
    empty = np.isnan(rows.position).all(axis=0)
    if not rows.branched or empty.all():
        return rows
    for number in np.flatnonzero(empty):
        name = lineage_name(int(number), rows.leaf(int(number)))
        warnings.warn(f"no cell is on {name}, so it has no trends", FitWarning, 4)
    return rows.at(np.flatnonzero(~empty).tolist())
