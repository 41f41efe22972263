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
  title <- paste("Rows placed on", plural(length(x$paths), "lineage"))
  writeLines(describe_facts(title, c(data = describe_rows(x), describe_paths(x$tree, x$weights))))
  invisible(x)
}

#' @rdname summary.midline_lineages
#' @export
print.midline_tree <- function(x, ...) {
  title <- paste("Tree of", plural(length(x$paths), "lineage"), "in", describe_space(x))
  writeLines(describe_facts(title, c(describe_paths(x), support = describe_support(x$edges))))
  invisible(x)
}

describe_lineages <- function(result) {
  unlabelled <- sum(is.na(result$clusters))
  off <- off_the_tree(result$tree)
  facts <- c(
    data = paste0(describe_rows(result), ", in ", describe_space(result$tree)),
    clusters = paste0(
      nlevels(result$clusters), if (length(off)) paste0(" (off the tree: ", first_few(off, 8), ")"),
      if (unlabelled) paste(", and", plural(unlabelled, "row"), "in none")
    ),
    describe_paths(result$tree, result$weights),
    support = describe_support(result$edges),
    rivals = if (nrow(result$rivals)) first_few(describe_edges(result$rivals), 3),
    status = if (isFALSE(result$converged)) "Not converged." else "Converged."
  )
  title <- paste(plural(length(result$paths), "lineage"), "from", first_few(tree_roots(result), 8))
  c(
    describe_verdict(result),
    describe_facts(title, facts),
    sprintf("  warning     %s", besides(result$warnings, result$findings)),
    brief_findings(result)
  )
}

describe_space <- function(tree) describe_columns(length(tree$curves[[1]]$centre), tree$columns)

describe_paths <- function(tree, weights = NULL, most = 12) {
  count <- length(tree$paths)
  lines <- vapply(seq_len(min(count, most)), function(k) {
    steps <- tree$paths[[k]]
    if (length(steps) > 10) steps <- c(steps[1:3], "...", utils::tail(steps, 5))
    facts <- c(
      sprintf("length %.4g", tree$curves[[k]]$length),
      if (!is.null(weights)) plural(sum(weights[, k] > 0), "row")
    )
    sprintf("%s (%s)", paste(steps, collapse = " > "), toString(facts))
  }, "")
  names(lines) <- paste("lineage", seq_along(lines))
  c(lines, if (count > most) paste("and", count - most, "more"))
}

percent <- function(share) sprintf("%.0f%%", 100 * share)

describe_edges <- function(edges) {
  paste(edges$source, ">", edges$target, percent(edges$support), recycle0 = TRUE)
}

# The weakest edges by name, and the rest at once.
describe_support <- function(edges, most = 4) {
  if (!nrow(edges)) return(NULL)
  if (anyNA(edges$support)) return("not measured")
  edges <- edges[order(edges$support), ]
  weak <- seq_len(nrow(edges)) <= most & edges$support < 1
  least <- edges$support[!weak][1]
  rest <- c(if (isTRUE(least < 1)) "at least", percent(least), "for every", if (any(weak)) "other")
  toString(c(describe_edges(edges[weak, ]), if (!all(weak)) paste(c(rest, "edge"), collapse = " ")))
}
