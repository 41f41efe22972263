"""The genes that change along a stored curve or lineage."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from anndata import AnnData

import midline
from midline._along.features import indices_of
from midline._along.positions import lineage_name, lineage_weights
from midline._cells.columns import column, per_cell, require_order
from midline._cells.curves import stored_rows, stored_weights
from midline._cells.records import CURVE, TREE, TRENDS, entries
from midline._cells.representation import column_names, in_memory, matrix_in
from midline._cells.trees import stored_lineages
from midline._cells.trends import trends_key, trends_record
from midline._errors import FitWarning, InputError
from midline._input import options as _options
from midline._input.arrays import Floats, vector
from midline.tl._adata import (
    check_target,
    naming_cells,
    require_anndata,
    require_outside_raw,
    store,
)
from midline.tl._stored import find, lineage_numbers


class Along(NamedTuple):
    """The cells on one curve."""

    position: Floats
    weights: Floats | None = None
    period: float | None = None
    leaf: str | None = None


def trends(
    adata: AnnData,
    key: str | None = None,
    *,
    genes: Any = None,
    layer: str | None = None,
    lineage: Any = None,
    weights: Any = None,
    df: float | None = None,
    period: float | None = None,
    threads: int | None = None,
    key_added: str | None = None,
    copy: bool = False,
) -> AnnData | None:
    """Smooth each gene against position, and test it against a flat trend.

    Along a curve it writes var["midline_trends_q_value"] and the other columns of `midline.Trends`.
    For lineages it writes a table for each: varm["midline_lineages_trends_0"] and so on, in the
    order of uns["midline_lineages"]["lineages"]. `get_trends` finds one by its leaf's label.

    The p-values of genes that helped to fit the curve are too small. Test the others, with `genes`.

    Args:
        adata: The cells.
        key: The `key_added` of a fit, if there are several. Or a column of obs with positions.
        genes: Test only these: names, indices, a mask, or a boolean column of var.
        layer: Read this in place of X. A sparse matrix stays sparse.
        lineage: Only these lineages, each by its number from 0 or by its leaf's label.
        weights: A column of obs, or a value for each cell. They multiply those of the fit.
        df, period, threads: As in `midline.trends`. A closed curve has its own period.
        key_added: Begins the results' names. By default the fit's key, and "_trends".
        copy: Return a copy with the results, and leave `adata` as it is.
    """
    require_anndata(adata)
    _require_key(adata, key)
    if key is None or key not in adata.obs or key in entries(adata.uns):
        key = find(adata, key, CURVE, TREE)[0]
    key_added = trends_key(key) if key_added is None else key_added
    check_target(adata, key_added, TRENDS, copy)
    names, tested = column_names(adata, "X", layer), sorted(gene_indices(adata, genes))
    matrix = expression(adata, tested, layer)
    more = _options.row_weights(per_cell(adata, weights, "weights"), adata.n_obs)

    def along(cells: Along) -> Any:
        given = [each for each in (cells.weights, more) if each is not None]
        with naming_cells(adata):
            return midline.trends(
                cells.position,
                matrix,
                weights=np.prod(given, axis=0) if given else None,
                df=df,
                period=cells.period if period is None else period,
                names=[names[index] for index in tested],
                threads=threads,
            )

    curves = positions(adata, key, lineage)
    found: Any = along(curves) if isinstance(curves, Along) else {}
    for number, cells in () if isinstance(curves, Along) else curves.items():
        name = lineage_name(number, cells.leaf)
        if lineage is None and np.isnan(cells.position).all():
            warnings.warn(f"no cell is on {name}, so it has no trends", FitWarning, 2)
            continue
        try:
            found[number] = replace(along(cells), leaf=cells.leaf)
        except InputError as error:
            error.cause = f"on {name}, {error.cause}"
            raise
    return store(adata, trends_record(key_added, found, names, tested, key, layer), copy)


def _require_key(adata: AnnData, key: Any) -> None:
    """scanpy's pictures take genes in this place, and so do ours."""
    if key is None or (isinstance(key, str) and (key in adata.obs or key in entries(adata.uns))):
        return
    if not isinstance(key, str) or key in adata.var_names or key in adata.var:
        raise InputError(
            "the second argument is key, the name of a fit or of a column of obs with positions. "
            "Pass genes by keyword: midline.tl.trends(adata, genes=...)"
        )


def positions(adata: AnnData, key: str, lineage: Any = None) -> Along | dict[int, Along]:
    """From a stored fit, or else from a column of obs."""
    if key in entries(adata.uns, TREE):
        rows = stored_lineages(adata, key)
        leaves, weights = rows.tree.leaves, lineage_weights(rows)
        return {
            number: Along(rows.position[:, number], weights[:, number], leaf=leaves[number])
            for number in lineage_numbers(rows.tree, lineage)
        }
    if lineage is not None:
        raise InputError(f'lineage chooses among the lineages of a tree, and "{key}" is not one')
    if key in entries(adata.uns, CURVE):
        placed = stored_rows(adata, key)
        period = placed.curve.length if placed.curve.closed else None
        return Along(placed.position, stored_weights(adata, key), period)
    return Along(vector(column(adata.obs, key, "key"), f'obs["{key}"]', adata.n_obs, "cells"))


def expression(adata: AnnData, genes: list[int], layer: str | None) -> Any:
    """With every gene in order, a matrix in memory is not copied."""
    matrix = in_memory(matrix_in(adata, "X", layer))
    return matrix if genes == list(range(adata.n_vars)) else matrix[:, genes]


def gene_indices(adata: AnnData, genes: Any) -> list[int]:
    """Each once, in the order given."""
    if genes is None:
        return list(range(adata.n_vars))
    if isinstance(genes, str) and genes in adata.var:
        genes = adata.var[genes]
        if not pd.api.types.is_bool_dtype(genes):
            raise InputError(f'genes names var["{genes.name}"], which must be True or False')
    if isinstance(genes, Iterator):
        genes = list(genes)
    if pd.api.types.is_bool_dtype(genes):
        require_order(genes, adata.var_names, "genes", "var_names")
        genes = pd.Series(genes).fillna(False).to_numpy(bool)
    require_outside_raw(adata, genes if pd.api.types.is_list_like(genes) else [genes])
    chosen = list(dict.fromkeys(indices_of(genes, tuple(adata.var_names), adata.n_vars)))
    if not chosen:
        raise InputError("genes selects no gene")
    return chosen
