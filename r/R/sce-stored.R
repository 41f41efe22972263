#' Get stored results back
#'
#' These give what is stored in a SingleCellExperiment or a Seurat object as midline's own objects,
#' for the cells and the genes that are now in it.
#' `diagnose(sce_get_fit(sce))` checks a stored curve,
#' `plot(sce_get_lineages(sce), "tree")` draws a tree, and `confint(sce_get_trends(sce))` gives
#' bands.
#'
#' @inheritParams sce_pseudotime
#' @param key The `key_added` of the result, if there are several. For trends and comparisons,
#'   that of their fit will do.
#' @param lineage Only these lineages, each by its number or by its leaf's label as text.
#' @return `sce_get_fit()` gives a result of [fit_curve()], whose findings list no rows, and
#'   `sce_get_curve()` its [curve][midline_curve].
#'
#'   `sce_get_lineages()` gives a result of [lineages()], whose findings list no rows either, or of
#'   its `predict()` if the cells were placed, and `sce_get_tree()` its [tree][save_tree].
#'
#'   `sce_get_trends()` gives a result of [trends()], for the genes that were tested. With one
#'   `lineage`, it gives that one's. `sce_get_comparison()` gives a result of [compare_trends()].
#' @seealso [sce_pseudotime()] for an example.
#' @export
sce_get_fit <- function(sce, key = NULL) {
  entry <- find_record(sce, key, "curve")
  if (is.null(entry$fit)) {
    refuse("these cells were placed on the curve, and not fitted. Use sce_get_curve().")
  }
  fit <- c(stored_rows(sce, entry), with_defaults(entry$fit, no_verdict))
  fit$data <- stored_points(sce, entry)
  root <- optional_column(sce, entry, "root")
  if (any(root)) fit$options$root <- which(root)
  for (name in c("time", "passes")) fit$options[[name]] <- optional_column(sce, entry, name)
  if (length(fit$curve$centre) == 2) {
    again <- core_project(fit$curve, fit$data, NULL, timing_of(fit), "partial", 0)
    offset <- list(offset = stats::setNames(again$offset, names(fit$position)))
    fit <- append(fit, offset, match("outlier", names(fit)))
  }
  if (entry$cells != ncol(sce)) {
    warn_of(paste0(
      "the curve was fitted to ", plural(entry$cells, "cell"), ", and there are now ", ncol(sce),
      ". Run sce_pseudotime() again to judge a fit to these."
    ))
  }
  structure(fit, class = "midline_fit")
}

#' @rdname sce_get_fit
#' @export
sce_get_curve <- function(sce, key = NULL) find_record(sce, key, "curve")$curve

#' @rdname sce_get_fit
#' @export
sce_get_lineages <- function(sce, key = NULL) {
  entry <- find_record(sce, key, "tree")
  result <- stored_rows(sce, entry)
  result$data <- stored_points(sce, entry)
  result
}

#' @rdname sce_get_fit
#' @export
sce_get_tree <- function(sce, key = NULL) find_record(sce, key, "tree")$tree

# A fit or lineages as far as colData has them: all that trends and embeddings need.
stored_rows <- function(sce, entry) {
  rows <- cell_columns(sce, entry, per_row)
  if (kind_of(entry) == "curve") {
    rows["weights"] <- list(optional_column(sce, entry, "weight"))
    return(structure(c(list(curve = entry$curve), rows), class = "midline_fit"))
  }
  rows$mean_position <- rows$position
  rows[c("position", "weights")] <- cell_columns(sce, entry, c("positions", "weights"))
  # Coordinates with no columns carry the cells' names.
  cells <- matrix(0, ncol(sce), 0, dimnames = list(colnames(sce), NULL))
  result <- new_assignment(rows, entry$tree, cells)
  if (is.null(entry$fit)) return(result)
  clusters <- factor(stored_values(sce, entry, "colData", "cluster"), entry$tree$labels)
  absent <- list(findings = tree_finding_frame(list(), NULL, NULL), converged = TRUE)
  as_lineages(result, c(
    list(clusters = clusters), with_defaults(entry$fit, c(absent, no_verdict)),
    list(row_weights = optional_column(sce, entry, "weight"))
  ))
}

# What midline 0.1 stored lacks some fields.
with_defaults <- function(stored, defaults) {
  c(stored, defaults[setdiff(names(defaults), names(stored))])
}

first_curve <- function(entry) {
  if (kind_of(entry) == "curve") entry$curve else entry$tree$curves[[1]]
}

stored_place <- function(sce, entry) match_place(sce, first_curve(entry), stored_source(sce, entry))

# A PCA that was run again keeps its name, and the stored curve does not belong in it.
stored_points <- function(sce, entry) {
  points <- read_place(sce, stored_place(sce, entry))
  distance <- stored_values(sce, entry, "colData", "distance")
  probe <- spread_sample(which(!is.na(distance)), 200)
  again <- predict(entry[[kind_of(entry)]], points[probe, , drop = FALSE], missing = "partial")
  slack <- 1e-6 * first_curve(entry)$length
  # A cell's time may have kept it from its nearest point, though never every cell.
  same <- abs(again$distance - distance[probe]) <= slack
  timed <- !is.null(optional_column(sce, entry, "time"))
  if (!isTRUE(if (timed) any(same) else all(same))) {
    refuse(
      describe_source(entry$params), " has changed since ", quoted(entry$key), " was computed. ",
      "Run ", makers[[kind_of(entry)]], " again."
    )
  }
  points
}
