"""The genes that change along a stored curve or lineage, and those that differ between them."""

from typing import Any

from anndata import AnnData

from midline._along.compare import Where, comparison_of
from midline._along.trends import trends_of
from midline._cells.genes import Genes
from midline._cells.records import COMPARISON, TRENDS
from midline._cells.trends import comparison_record, result_key, trends_record
from midline._input.options import flag
from midline.tl._adata import check_target, naming_cells, store
from midline.tl._study import source_of, study_in


def trends(
    adata: AnnData,
    key: str | None = None,
    *,
    genes: Any = None,
    layer: str | None = None,
    use_raw: bool = False,
    gene_symbols: str | None = None,
    lineage: Any = None,
    groups: Any = None,
    covariates: Any = None,
    samples: Any = None,
    depth: Any = True,
    fitted_to: Any = None,
    weights: Any = None,
    df: float | None = None,
    period: float | None = None,
    threads: int | None = None,
    key_added: str | None = None,
    copy: bool = False,
) -> AnnData | None:
    """Smooth each gene against position, and test it against a flat trend.

    Along a curve it writes var["midline_trends_q_value"] and the other columns of `midline.Trends`.
    For lineages or groups it writes a table for each: varm["midline_lineages_trends_0"] and so on.
    `get_trends` finds one by its leaf's label. uns["midline_trends"] says what was adjusted for.

    Args:
        adata: The cells.
        key: The `key_added` of a fit, if there are several. Or a column of obs with positions.
        genes: Test only these: names, indices, a mask, or a boolean column of var.
        layer: Read this in place of X. A sparse matrix stays sparse.
        use_raw: Read adata.raw in place of X. `get_trends` then has all of its genes.
        gene_symbols: A column of var that names the genes, in the arguments and in the results.
        lineage: Only these lineages, each by its number from 0 or by its leaf's label.
        groups: A column of obs, such as the genotype. Each group gets its own trends.
        covariates: Columns of obs that genes may also follow, such as the batch.
        samples: The column of obs with the donor or replicate, which is then the unit of evidence.
        depth: A column of obs with total counts or size factors, or False for no adjustment. By
            default they are taken from obs, from layers["counts"], or from the matrix itself.
        fitted_to: The genes from which the positions were computed, given as `genes` is, or True
            for all or False for none. By default those of the fit's PCA. They are cross-fitted.
        weights: A column of obs, or a value for each cell. They multiply those of the fit.
        df, period, threads: As in `midline.trends`. A closed curve has its own period.
        key_added: Begins the results' names. By default the fit's key, and "_trends".
        copy: Return a copy with the results, and leave `adata` as it is.
    """
    key = source_of(adata, key, "trends")
    key_added = result_key(key, TRENDS) if key_added is None else key_added
    check_target(adata, key_added, TRENDS, copy)
    study, origin = study_in(
        key,
        Genes(adata, layer, flag(use_raw, "use_raw"), gene_symbols),
        genes=genes,
        lineage=lineage,
        groups=groups,
        covariates=covariates,
        samples=samples,
        depth=depth,
        fitted_to=fitted_to,
        weights=weights,
        period=period,
        df=df,
        threads=threads,
    )
    with naming_cells(adata):
        found = trends_of(study)
    return store(adata, trends_record(key_added, study.numbered(found), origin), copy)


def compare(
    adata: AnnData,
    key: str | None = None,
    *,
    where: Where = "all",
    groups: Any = None,
    lineage: Any = None,
    genes: Any = None,
    layer: str | None = None,
    use_raw: bool = False,
    gene_symbols: str | None = None,
    covariates: Any = None,
    samples: Any = None,
    depth: Any = True,
    fitted_to: Any = None,
    weights: Any = None,
    df: float | None = None,
    period: float | None = None,
    threads: int | None = None,
    key_added: str | None = None,
    copy: bool = False,
) -> AnnData | None:
    """Find the genes that differ between the stored lineages, or between groups along one curve.

    Writes var["midline_lineages_compare_q_value"], `_effect`, `_higher` and the other columns of
    `midline.Comparison`, which `get_comparison` gives back.

    Args:
        adata: The cells.
        key: As in `trends`. Without `groups`, it is by default that of the lineages.
        where: "all", "fork" or "end", as in `midline.compare`.
        groups: A column of obs, such as the genotype. With lineages, choose one with `lineage`.
        lineage: Only these lineages, in this order, each by its leaf's label or its number from 0.
        genes, layer, use_raw, gene_symbols, covariates, samples, depth: As in `trends`.
        fitted_to, weights, df, period, threads, copy: As in `trends`.
        key_added: Begins the results' names. By default the fit's key, and "_compare".
    """
    key = source_of(adata, key, "compare", tree=groups is None or lineage is not None)
    key_added = result_key(key, COMPARISON) if key_added is None else key_added
    check_target(adata, key_added, COMPARISON, copy)
    study, origin = study_in(
        key,
        Genes(adata, layer, flag(use_raw, "use_raw"), gene_symbols),
        genes=genes,
        lineage=lineage,
        groups=groups,
        covariates=covariates,
        samples=samples,
        depth=depth,
        fitted_to=fitted_to,
        weights=weights,
        period=period,
        df=df,
        threads=threads,
    )
    with naming_cells(adata):
        found = comparison_of(study, where)
    return store(adata, comparison_record(key_added, found, origin), copy)
