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

    It stores the fields of `midline.Trends`:

    - Along a curve, `var["midline_trends_q_value"]`, `_p_value`, `_log10_p`, `_statistic`,
      `_effect`, `_amplitude` and `_peak`. They are NaN where `midline_trends_tested` is false.
    - For lineages or groups, a table of those columns for each:
      `varm["midline_lineages_trends_0"]`, `_1` and so on. `midline.tl.get_trends` finds a lineage's
      by its leaf.
    - `uns["midline_trends"]` or the like: `adjusted_for`, `cross_fitted`, `ranks_only`, and in
      `params` where the depth was found.

    Args:
        adata: The cells.
        key: The `key_added` of a fit, if there are several. Or any column of `obs` with positions,
            such as "dpt_pseudotime".
        genes: Test only these: names, indices, a mask, or a boolean column of `var`. The false
            discovery rate is among them.
        layer: Read this layer. By default `X` is read, even if it is scaled. A sparse matrix stays
            sparse, and a backed one is read into memory.
        use_raw: Read `adata.raw`. `midline.tl.get_trends` then has all of its genes.
        gene_symbols: A column of `var` that names the genes, in `genes`, the results and the
            pictures.
        lineage: Only these lineages, each by its leaf's label as text or its number from 0. The
            result replaces that of all lineages, unless it has its own `key_added`.
        groups: A column of `obs`, such as the genotype. Each group gets its own trends.
        covariates: Columns of `obs` that genes may also follow, such as `["batch", "sex"]`.
        samples: The column of `obs` with the donor or replicate. A change must then stand out from
            how the samples differ.
        depth: A column of `obs` with total counts or size factors, or False for no adjustment. True
            takes the first that there is of: "total_counts", "n_counts", "nCount_RNA",
            "size_factors" or "sizeFactor" in `obs`; `layers["counts"]`; `raw`; and the matrix
            itself. If there is none, it warns.
        fitted_to: The genes from which the positions were computed, given as `genes` is, or True
            for all or False for none. See `midline.trends`. By default they are those that the fit
            used directly, or those with loadings in `varm["PCs"]` if it was on "X_pca" or a form of
            it such as "X_pca_harmony". For other positions, name them, as in "highly_variable", or
            the result is `ranks_only`. Pass False for a time that was measured.
        weights: A column of `obs`, or a value for each cell. They multiply those of the fit.
        df: As in `midline.trends`.
        period: As in `midline.trends`. A closed curve has its own.
        threads: As in `midline.trends`.
        key_added: Begins the results' names. By default `key` and "_trends".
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

    It stores the fields of `midline.Comparison`, which along a curve begin with "midline_compare":

    - `var["midline_lineages_compare_q_value"]`, `_effect`, `_higher`, `_lower`, `_p_value`,
      `_log10_p` and `_statistic`.
    - `uns["midline_lineages_compare"]`: what the tests allow for, as for trends.

    Args:
        adata: The cells.
        key: As in `midline.tl.trends`. Without `groups`, it is by default that of the lineages.
        where: "all", "fork" or "end", as in `midline.compare`.
        groups: A column of `obs`, such as the genotype. With lineages, choose one with `lineage`.
        lineage: Only these lineages, in this order, each by its leaf's label or its number from 0.
        key_added: Begins the results' names. By default `key` and "_compare".

    The other arguments are as in `midline.tl.trends`.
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
