# Gathers from a container what trends and comparisons need.

# The key of a fit of one of these kinds, or a column of the cells' table.
position_source <- function(sce, key, kinds) {
  check_sce(sce)
  if (is_position_column(sce, key)) key else find_record(sce, key, kinds)$key
}

is_position_column <- function(sce, key) {
  is_string(key) && key %in% names(sce_table(sce, "colData")) && !key %in% names(records(sce))
}

# As new_study() gives it, with the `params` to record.
study_in <- function(sce, source, genes, assay, lineage, groups, covariates, samples, depth,
                     fitted_to, weights, df, period, threads) {
  assay <- as_assay(sce, assay)
  tested <- if (!is.null(genes)) sort(unique(gene_numbers(sce, genes, assay)))
  if (!is.null(genes) && !length(tested)) refuse("genes selects no gene.")
  rows <- cell_positions(sce, source, lineage, per_cell(sce, weights, "weights"), period)
  if (rows$branched && is.null(lineage)) rows <- without_empty_lineages(rows)
  features <- gene_features(sce, assay)
  named <- Filter(is_string, list(groups = groups, samples = samples, depth = depth))
  if (isTRUE(depth)) {
    found <- find_depth(sce, assay, features, threads)
    if (is.null(found) && features$count >= many_features) {
      warn_of(paste(
        "the cells' sequencing depth is neither stored nor plain from the assay, so genes that",
        "only follow it may be called. Name a column of total counts with depth, or pass",
        "depth = FALSE."
      ))
    }
    depth <- found$depth
    named$depth <- found$source
  }
  study <- new_study(
    rows, features, per_cell(sce, groups, "groups"), cell_covariates(sce, covariates),
    per_cell(sce, samples, "samples"), per_cell(sce, depth, "depth"),
    fitted_genes(sce, fitted_to, source, assay), df, threads, tested
  )
  c(study, list(params = c(list(assay = assay), named)))
}

# Text names columns, unless there is some for each cell.
cell_covariates <- function(sce, covariates) {
  if (!is.character(covariates) || is.matrix(covariates) || length(covariates) == ncol(sce)) {
    return(covariates)
  }
  lapply(stats::setNames(nm = covariates), user_column, sce = sce, what = "covariates")
}

refuse_lineage <- function(key) {
  refuse("lineage chooses among the lineages of a tree, and ", quoted(key), " is not one.")
}

# As positions_of() gives them, from a stored fit or else from a column of colData.
cell_positions <- function(sce, key, lineage = NULL, weights = NULL, period = NULL) {
  source <- if (is_position_column(sce, key)) {
    user_column(sce, key, "key")
  } else {
    stored_rows(sce, find_record(sce, key, names(default_keys)))
  }
  rows <- positions_of(source, weights, period)
  if (!is.null(lineage) && !rows$branched) refuse_lineage(key)
  only_lineages(rows, lineage)
}

# A subset of the cells may have none on some lineage.
without_empty_lineages <- function(rows) {
  rows <- labelled_lineages(rows)
  empty <- colSums(!is.na(rows$position)) == 0
  if (all(empty)) refuse("no cell has a position.")
  warn_of(sprintf("no cell is on lineage %s, so it has no trends.", quoted(names(which(empty)))))
  some_lineages(rows, !empty)
}
