#' Positions and weights for tradeSeq
#'
#' Gives the two matrices that tradeSeq's `fitGAM()` takes, with no `NA`.
#'
#' tradeSeq refuses a cell whose weights are all 0, so cells that are on no lineage are left out,
#' with a warning. Take the same cells from the counts:
#'
#' ```
#' inputs <- tradeseq_inputs(result)
#' tradeSeq::fitGAM(
#'   counts[, attr(inputs, "cells")],
#'   pseudotime = inputs$pseudotime, cellWeights = inputs$cellWeights
#' )
#' ```
#'
#' A lineage that has no cells, as in a subset, is left out with a warning too. The `weights` that a
#' fit was given play no part, since tradeSeq only compares a cell's weights with each other.
#'
#' @param x A result of [lineages()], of its `predict()` or of [fit_curve()], or a
#'   SingleCellExperiment or a Seurat object that stores one.
#' @param key The `key_added` of the stored result, if there are several.
#' @return A list of `pseudotime` and `cellWeights`. Each has a row for each cell, in their order
#'   and with their names, and a column for each lineage, named by its leaf. A single curve has one
#'   column, `"curve"`. Where a weight is 0, the pseudotime is the cell's mean position, kept within
#'   the range of that lineage's cells. The attribute `"cells"` has the rows' numbers in `x`.
#' @examples
#' inputs <- tradeseq_inputs(lineages(iris, "Species", root = "versicolor"))
#' head(inputs$pseudotime)
#' head(inputs$cellWeights)
#' @export
tradeseq_inputs <- function(x, key = NULL) {
  rows <- placed_rows(x, key)
  on <- !is.na(rows$position) & rows$weights > 0
  placed <- unname(rowSums(on) > 0)
  used <- colSums(on) > 0
  if (!any(placed)) refuse("no cell has a position.")
  warn_of(c(
    cells_left_out(placed, rownames(on)),
    sprintf("no cell is on lineage %s, so it is left out.", quoted(colnames(on)[!used]))
  ))
  position <- rows$position
  for (k in which(used)) {
    span <- range(position[on[, k], k])
    position[!on[, k], k] <- pmin(pmax(rows$mean_position[!on[, k]], span[1]), span[2])
  }
  matrices <- list(pseudotime = position, cellWeights = rows$weights)
  structure(lapply(matrices, `[`, placed, used, drop = FALSE), cells = which(placed))
}

# A single curve is given the fields of one lineage.
placed_rows <- function(x, key) {
  if (is_container(x)) {
    x <- stored_rows(x, find_record(x, key, names(default_keys)))
  } else if (!is.null(key)) {
    refuse("key chooses among the results in a SingleCellExperiment or a Seurat object.")
  }
  if (inherits(x, "midline_assignment")) return(x)
  if (!inherits(x, "midline_fit")) {
    refuse(
      "x must be a result of lineages() or fit_curve(), a SingleCellExperiment or a Seurat ",
      "object, not ", class(x)[1], "."
    )
  }
  position <- cbind(curve = x$position)
  list(position = position, weights = 1 - is.na(position), mean_position = x$position)
}

cells_left_out <- function(placed, names) {
  if (all(placed)) return(NULL)
  absent <- if (is.null(names)) which(!placed) else quoted(names[!placed])
  paste0(
    "left out ", plural(length(absent), "cell"), " on no lineage, which tradeSeq would refuse: ",
    first_few(absent, 3), ". Give it the same cells, as counts[, attr(inputs, \"cells\")]."
  )
}
