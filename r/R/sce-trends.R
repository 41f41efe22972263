#' Find the genes that change along stored positions
#'
#' Runs [trends()] on an assay, and writes the results to `rowData(sce)`. A sparse assay stays
#' sparse.
#'
#' @section Depth:
#' By default genes are adjusted for sequencing depth. It is the first of these that is there:
#'
#' 1. A column that varies among `sizeFactor`, `sum` and `total_counts`, or Seurat's `nCount_` of
#'    the assay. Seurat counts that again for a subset of the genes, so it is passed over if it is
#'    the total of fewer than 100. Choose genes with `genes`, and not with `subset()`.
#' 2. What the counts show, or else the assay itself, if it has 100 genes and looks like counts:
#'    raw, normalised or logged.
#'
#' The record's `params$depth` says which it was, and is `NULL` if none was found.
#'
#' @section The genes of the fit:
#' By default the genes that gave the positions are cross-fitted: those in the loadings of the fit's
#' reduction, or the fit's own columns if it was fitted on genes. A reducedDim has its loadings in
#' the attribute `"rotation"`, as scater leaves them. If they are unknown, the result is
#' `ranks_only` until `fitted_to` names them.
#'
#' @inheritParams sce_pseudotime
#' @inheritParams sce_get_fit
#' @inheritParams trends
#' @param key The `key_added` of a fit, if there are several. Or a column of `colData(sce)` that has
#'   positions.
#' @param genes Test only these: names, numbers, a mask, or a logical column of `rowData(sce)`.
#' @param assay The assay's name. By default `"logcounts"`, or the only one, or Seurat's active one.
#' @param weights A column of `colData(sce)`, or a value for each cell. They multiply those of the
#'   fit.
#' @param covariates The names of columns of `colData(sce)` that genes may also follow, such as the
#'   batch. Or values, as [trends()] takes them.
#' @param samples The column with the donor or replicate, or a label for each cell. These are then
#'   the units of evidence.
#' @param groups A column such as the genotype, or a label for each cell. With lineages, choose one
#'   with `lineage`.
#' @param depth A column with total counts or size factors, or a value for each cell. `TRUE` finds
#'   them, and `FALSE` makes no adjustment.
#' @param fitted_to The genes from which the positions were computed, given as `genes` is, or `TRUE`
#'   for all or `FALSE` for none. By default those of the fit.
#' @param key_added Begins the results' names. By default `key` and `"_trends"`.
#' @return `sce`. Its `rowData` gains `midline_trends_q_value` and the like, for each field of
#'   [trends()] from `statistic` to `peak`, and `midline_trends_tested`. Genes that were not tested
#'   have `NA`. For lineages or groups, `midline_lineages_trends_q_value` and the like are matrices,
#'   with a column for each. A Seurat object has them in the assay's feature metadata, as plain
#'   columns such as `midline_lineages_trends_q_value_LEAF`. With `groups`, the cells gain
#'   `midline_trends_group`.
#' @seealso [sce_get_trends()], [sce_plot_trend()], [sce_compare()], and [sce_pseudotime()] for an
#'   example.
#' @export
sce_trends <- function(sce, key = NULL, genes = NULL, assay = NULL, lineage = NULL, weights = NULL,
                       df = NULL, period = NULL, threads = NULL, key_added = NULL,
                       covariates = NULL, samples = NULL, groups = NULL, depth = TRUE,
                       fitted_to = NULL) {
  key <- position_source(sce, key, names(default_keys))
  key_added <- free_result_key(sce, key_added, key, "trends")
  study <- study_in(
    sce, key, genes, assay, lineage, groups, covariates, samples, depth, fitted_to, weights, df,
    period, threads
  )
  each <- each_trends(naming_cells(trends_of(study), sce))

  table <- lapply(stats::setNames(nm = trend_columns), function(field) {
    do.call(cbind, lapply(each, `[[`, field))
  })
  if (is.null(names(each))) table <- lapply(table, c)
  curves <- function(field) {
    parts <- lapply(each, function(found) unname(t(found[[field]])))
    stats::setNames(parts, paste0(field, "_", seq_along(each)))
  }
  hidden <- c(curves("coefficients"), curves("standard_error"))
  values <- gene_tables(study, table, hidden)
  if (are_grouped(each)) values$colData <- list(group = coded(study$groups, study$labels))
  facts <- c(result_facts(study, each[[1]]), list(domains = lapply(each, `[`, domain_fields)))
  store_record(sce, key_added, "trends", facts, values, source = key)
}

#' @rdname sce_get_fit
#' @export
sce_get_trends <- function(sce, key = NULL, lineage = NULL) {
  each <- stored_sides(sce, find_result(sce, key, "trends"), lineage)
  single <- is.null(names(each)) || (length(lineage) == 1 && !are_grouped(each))
  if (single) each[[1]] else new_trend_list(each, names(each))
}

# As each_trends() gives them.
stored_sides <- function(sce, entry, lineage) {
  table <- lapply(stats::setNames(nm = trend_columns), function(field) {
    as.matrix(tested_values(sce, entry, "rowData", field))
  })
  each <- lapply(seq_along(entry$domains), function(k) {
    curves <- function(field) {
      unname(t(tested_values(sce, entry, "int_elementMetadata", paste0(field, "_", k))))
    }
    found <- c(lapply(table, function(values) values[, k]), entry$domains[[k]], entry$evidence)
    found$coefficients <- curves("coefficients")
    # midline 0.1 stored none.
    if (!is.null(found$error_df)) found$standard_error <- curves("standard_error")
    new_trends(found, tested_names(sce, entry))
  })
  names(each) <- names(entry$domains)
  if (is.null(lineage)) each else on_lineages(sce, entry, each, lineage)
}

on_lineages <- function(sce, entry, each, lineage) {
  wanted <- colnames(cell_positions(sce, entry$source, lineage)$position)
  leaves <- unique(side_leaves(each))
  if (!all(wanted %in% leaves)) refuse("only the lineages ", listed(leaves), " have trends.")
  if (are_grouped(each)) each else each[wanted]
}
