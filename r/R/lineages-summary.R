#' Describe lineages
#'
#' `print()` shows the verdict, each lineage's path, the weakest edges and the findings. `summary()`
#' adds tables of every lineage, cluster and edge.
#'
#' @param object,x A result of [lineages()]. `print()` also takes its summary, a
#'   [tree][save_tree], and rows that were [placed][predict.midline_tree] on one.
#' @param ... Not used.
#' @return `summary()` gives a list of `description` and the data frames `lineages`, `clusters`,
#'   `edges` and `rivals`.
#' @examples
#' summary(lineages(iris, "Species", root = "setosa"))
#' @export
summary.midline_lineages <- function(object, ...) {
  clusters <- object$clusters
  structure(
    list(
      description = describe_lineages(object),
      lineages = data.frame(
        leaf = names(object$paths), clusters = lengths(object$paths),
        length = vapply(object$curves, `[[`, 0, "length"), df = object$df,
        rows = colSums(object$weights > 0), row.names = NULL
      ),
      clusters = data.frame(
        label = levels(clusters), rows = tabulate(clusters, nlevels(clusters)),
        median_position = c(tapply(object$mean_position, clusters, stats::median, na.rm = TRUE)),
        row.names = NULL
      ),
      edges = object$edges,
      rivals = object$rivals
    ),
    class = "summary.midline_lineages"
  )
}

#' @rdname summary.midline_lineages
#' @export
print.summary.midline_lineages <- function(x, ...) {
  writeLines(x$description)
  titles <- c(lineages = "Lineages:", clusters = "Clusters:", edges = "Edges:", rivals = "Rivals:")
  for (name in Filter(function(name) nrow(x[[name]]) > 0, names(titles))) {
    writeLines(c("", titles[[name]]))
    print(x[[name]], digits = 3, row.names = name == "lineages")
  }
  invisible(x)
}

#' @rdname summary.midline_lineages
#' @export
print.midline_lineages <- function(x, ...) {
  writeLines(describe_lineages(x))
  invisible(x)
}

#' @rdname summary.midline_lineages
#' @export
print.midline_assignment <- function(x, ...) {
  writeLines(describe_lineages(x))
  invisible(x)
}

#' @rdname summary.midline_lineages
#' @export
print.midline_tree <- function(x, ...) {
  said <- said_of(list(), x$columns)
  writeLines(core_tree_summary(indexed_tree(x), x$labels, integer(), NULL, said))
  invisible(x)
}

describe_lineages <- function(result) {
  tree <- result$tree
  fitted <- if (inherits(result, "midline_lineages")) {
    list(
      unlabelled = sum(is.na(result$clusters)), converged = !isFALSE(result$converged),
      source = match(result$rivals$source, tree$labels),
      target = match(result$rivals$target, tree$labels), support = result$rivals$support
    )
  }
  said <- said_of(result, tree$columns, result)
  core_tree_summary(indexed_tree(tree), tree$labels, colSums(result$weights > 0), fitted, said)
}

percent <- function(share) sprintf("%.0f%%", 100 * share)
