#' Find the genes that differ between stored lineages, or between groups
#'
#' Runs [compare_trends()] on an assay, and writes the results to `rowData(sce)`.
#'
#' @inheritSection sce_trends Depth
#' @inheritSection sce_trends The genes of the fit
#' @inheritParams sce_trends
#' @inheritParams compare_trends
#' @param key As in [sce_trends()]. Without `groups`, it is by default that of the lineages.
#' @param lineage Only these lineages, in this order, each by its number or by its leaf's label.
#' @param key_added Begins the results' names. By default `key` and `"_compare"`.
#' @return `sce`. Its `rowData`, or the feature metadata of Seurat's assay, gains
#'   `midline_lineages_compare_q_value`, `_effect`, `_higher` and the other columns of
#'   [compare_trends()], and `_tested`. Genes that were not tested have `NA`.
#' @seealso [sce_get_comparison()].
#' @examples
#' \donttest{# Loading SingleCellExperiment takes several seconds.
#' if (requireNamespace("SingleCellExperiment", quietly = TRUE)) {
#'   set.seed(1)
#'   time <- runif(300)
#'   genotype <- sample(c("mutant", "wild"), 300, replace = TRUE)
#'   wild <- genotype == "wild"
#'   genes <- rbind(lost = rpois(300, 1 + 5 * time * wild), kept = rpois(300, 5 * time))
#'   sce <- SingleCellExperiment::SingleCellExperiment(
#'     list(logcounts = log1p(genes)),
#'     colData = data.frame(time, genotype)
#'   )
#'   sce_get_comparison(sce_compare(sce, "time", groups = "genotype", fitted_to = FALSE))
#' }
#' }
#' @export
sce_compare <- function(sce, key = NULL, where = "all", groups = NULL, lineage = NULL, genes = NULL,
                        assay = NULL, covariates = NULL, samples = NULL, depth = TRUE,
                        fitted_to = NULL, weights = NULL, df = NULL, period = NULL, threads = NULL,
                        key_added = NULL) {
  check_sce(sce)
  of_tree <- is.null(key) && (is.null(groups) || !is.null(lineage)) && length(records(sce, "tree"))
  key <- position_source(sce, key, if (of_tree) "tree" else names(default_keys))
  key_added <- free_result_key(sce, key_added, key, "comparison")
  study <- study_in(
    sce, key, genes, assay, lineage, groups, covariates, samples, depth, fitted_to, weights, df,
    period, threads
  )
  found <- naming_cells(comparison_of(study, where), sce)
  values <- gene_tables(study, found[comparison_columns], found["levels"])
  facts <- c(result_facts(study, found), list(compared = found[compared_fields]))
  store_record(sce, key_added, "comparison", facts, values, source = key)
}

#' @rdname sce_get_fit
#' @export
sce_get_comparison <- function(sce, key = NULL) {
  entry <- find_result(sce, key, "comparison")
  found <- lapply(stats::setNames(nm = comparison_columns), function(field) {
    tested_values(sce, entry, "rowData", field)
  })
  found$levels <- tested_values(sce, entry, "int_elementMetadata", "levels")
  new_comparison(c(found, entry$compared, entry$evidence), tested_names(sce, entry))
}
