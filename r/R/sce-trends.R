#' Find the genes that change along stored positions
#'
#' Runs [trends()] on an assay, and writes the results to `rowData(sce)`. A sparse assay stays
#' sparse.
#'
#' The p-values of genes that helped to fit the curve are too small. Run the PCA on some genes, and
#' test the others with `genes`.
#'
#' @inheritParams sce_pseudotime
#' @inheritParams sce_get_fit
#' @inheritParams trends
#' @param key The `key_added` of a fit, if there are several. Or a column of `colData(sce)` that has
#'   positions.
#' @param genes Test only these: names, numbers, a mask, or a logical column of `rowData(sce)`.
#' @param assay The assay's name. By default `"logcounts"`, or the only one.
#' @param weights A column of `colData(sce)`, or a value for each cell. They multiply those of the
#'   fit.
#' @param key_added Begins the results' names. By default `key` and `"_trends"`.
#' @return `sce`. Its `rowData` gains `midline_trends_q_value` and the like, for each field of
#'   [trends()] from `statistic` to `peak`, and `midline_trends_tested`. Genes that were not tested
#'   have `NA`. For lineages, `midline_lineages_trends_q_value` and the like are matrices, with a
#'   column for each lineage.
#' @seealso [sce_get_trends()], [sce_plot_trend()], and [sce_pseudotime()] for an example.
#' @export
sce_trends <- function(sce, key = NULL, genes = NULL, assay = NULL, lineage = NULL, weights = NULL,
                       df = NULL, period = NULL, threads = NULL, key_added = NULL) {
  check_sce(sce)
  if (!is_position_column(sce, key)) key <- find_record(sce, key, names(default_keys))$key
  if (is.null(key_added)) key_added <- trends_key(key)
  check_key(sce, key_added, "trends")
  assay <- as_assay(sce, assay)
  tested <- if (is.null(genes)) seq_len(nrow(sce)) else sort(unique(gene_numbers(sce, genes)))
  rows <- cell_positions(sce, key, lineage, per_cell(sce, weights, "weights"), period)
  if (rows$branched && is.null(lineage)) rows <- without_empty_lineages(rows)
  found <- naming_cells(fit_trends(rows, gene_features(sce, assay, tested), df, threads), sce)

  each <- each_trends(found)
  everywhere <- match(seq_len(nrow(sce)), tested)
  table <- lapply(stats::setNames(nm = per_feature), function(field) {
    do.call(cbind, lapply(each, `[[`, field))[everywhere, , drop = !rows$branched]
  })
  splines <- lapply(each, function(one) t(one$coefficients)[everywhere, , drop = FALSE])
  values <- list(
    rowData = c(list(tested = !is.na(everywhere)), table),
    int_elementMetadata = stats::setNames(splines, paste0("coefficients_", seq_along(each)))
  )
  domains <- lapply(each, function(one) one[c("grid", "df", "period", "rows_used")])
  facts <- list(params = list(assay = assay), domains = domains)
  store_record(sce, key_added, "trends", facts, values, source = key)
}

#' @rdname sce_get_fit
#' @export
sce_get_trends <- function(sce, key = NULL, lineage = NULL) {
  entry <- find_trends(sce, key)
  tested <- tested_genes(sce, entry)
  of_tested <- function(table, name) {
    unname(as.matrix(stored_values(sce, entry, table, name))[tested, , drop = FALSE])
  }
  table <- lapply(stats::setNames(nm = per_feature), of_tested, table = "rowData")
  each <- lapply(seq_along(entry$domains), function(k) {
    found <- c(lapply(table, function(values) values[, k]), entry$domains[[k]])
    found$coefficients <- t(of_tested("int_elementMetadata", paste0("coefficients_", k)))
    new_trends(found, rownames(sce)[tested], found$period)
  })
  leaves <- names(entry$domains)
  if (is.null(lineage)) return(if (is.null(leaves)) each[[1]] else new_trend_list(each, leaves))
  if (!entry$source %in% names(records(sce, "tree"))) refuse_lineage(entry$source)
  tree <- sce_get_tree(sce, entry$source)
  wanted <- names(tree$paths)[lineage_numbers(lineage, tree)]
  if (!all(wanted %in% leaves)) refuse("only the lineages ", listed(leaves), " have trends.")
  found <- new_trend_list(each, leaves)[wanted]
  if (length(lineage) == 1) found[[1]] else found
}

trends_key <- function(source) paste0(source, "_trends")

find_trends <- function(sce, key) {
  check_sce(sce)
  stored <- records(sce, "trends")
  along <- unique(names(Filter(function(entry) identical(entry$source, key), stored)))
  if (length(along) && !key %in% names(stored)) {
    key <- if (length(along) == 1) along else trends_key(key)
  }
  find_record(sce, key, "trends")
}

tested_genes <- function(sce, entry) {
  tested <- unname(which(stored_values(sce, entry, "rowData", "tested")))
  if (!length(tested)) refuse("none of these genes was tested. Run sce_trends() on them.")
  tested
}

is_position_column <- function(sce, key) {
  is_string(key) && key %in% names(sce_table(sce, "colData")) && !key %in% names(records(sce))
}

refuse_lineage <- function(key) {
  refuse("lineage chooses among the lineages of a tree, and ", quoted(key), " is not one.")
}

# As positions_of() gives them, from a stored fit or else from a column of colData.
cell_positions <- function(sce, key, lineage = NULL, weights = NULL, period = NULL) {
  entry <- if (!is_position_column(sce, key)) find_record(sce, key, names(default_keys))
  if (!is.null(lineage) && is.null(entry$tree)) refuse_lineage(key)
  if (is.null(entry)) return(positions_of(user_column(sce, key, "key"), weights, period))
  rows <- positions_of(stored_rows(sce, entry), weights, period)
  if (is.null(lineage)) rows else some_lineages(rows, lineage_numbers(lineage, entry$tree))
}

# A subset of the cells may have none on some lineage.
without_empty_lineages <- function(rows) {
  colnames(rows$position) <- lineage_labels(colnames(rows$position), ncol(rows$position))
  empty <- colSums(!is.na(rows$position)) == 0
  if (all(empty)) refuse("no cell has a position.")
  warn_of(sprintf("no cell is on lineage %s, so it has no trends.", quoted(names(which(empty)))))
  some_lineages(rows, !empty)
}

gene_numbers <- function(sce, genes) {
  if (is_string(genes) && genes %in% names(sce_table(sce, "rowData"))) {
    genes <- user_column(sce, genes, "genes", "rowData")
    if (!is.logical(genes)) refuse("genes names a column of rowData, which must be TRUE or FALSE.")
  }
  if (is.logical(genes)) check_order(names(genes), "genes", rownames(sce), "the rows")
  index <- feature_numbers(genes, rownames(sce), nrow(sce), "genes")
  if (!length(index)) refuse("genes selects no gene.")
  index
}

# With every gene in order, an assay in memory is not copied.
gene_features <- function(sce, assay, genes) {
  values <- SummarizedExperiment::assay(sce, assay, withDimnames = FALSE)
  if (!identical(genes, seq_len(nrow(sce)))) values <- values[genes, , drop = FALSE]
  features <- features_of(values, TRUE)
  # An assay's own names may be older than the object's.
  features[c("names", "row_names")] <- list(rownames(sce)[genes], colnames(sce))
  features
}
