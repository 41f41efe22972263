diagnose_lineages <- function(found, options) {
  result <- core_diagnose_tree(found$data, found$tree$columns, indexed_lineages(found, options))
  field <- function(name) nan_to_na(vapply(result$trees, `[[`, 0, name))
  trees <- lapply(result$trees, function(refit) labelled_like(refit$tree, found$tree))
  frame <- list2DF(list(
    share = field("share"),
    agreement = field("agreement"),
    order_agreement = field("order_agreement"),
    new_edges = vapply(trees, new_edges, "", found$tree),
    tree = I(trees)
  ))
  structure(
    c(
      unclass(found)[c(names(no_verdict), "findings")],
      list(trees = frame, rows_used = result$rows_used, fit = found)
    ),
    class = "midline_tree_diagnosis"
  )
}

#' @rdname diagnose
#' @export
print.midline_tree_diagnosis <- function(x, ...) {
  trees <- x$trees
  writeLines(c(
    explain_verdict(x),
    "",
    paste("Plausible trees, refitted on", plural(x$rows_used, "row")),
    trimws(which = "right", paste(
      " ", format(c("tree", rival_names(trees))),
      table_column("share", "%s", shares(trees)),
      table_column("lineages", "%d", vapply(trees$tree, function(tree) length(tree$paths), 0L)),
      table_column("agreement", "%.3f", trees$agreement),
      table_column("order", "%.3f", trees$order_agreement),
      c("new edges", trees$new_edges)
    )),
    "",
    "share: of the resamples. agreement: pairs of rows on one lineage in the same order.",
    "order: rank correlation of the mean positions with the fit's."
  ))
  invisible(x)
}

rival_names <- function(trees) c("fit", sprintf("rival %d", seq_len(nrow(trees) - 1)))

shares <- function(trees) ifelse(is.na(trees$share), "", sprintf("%.0f%%", 100 * trees$share))

# The first few steps of `tree` that the fitted one lacks.
new_edges <- function(tree, fitted) {
  edges <- tree$edges
  before <- fitted$edges$source[match(edges$target, fitted$edges$target)]
  steps <- sprintf("%s > %s", edges$source, edges$target)[is.na(before) | before != edges$source]
  shown <- utils::head(steps, 4)
  more <- length(steps) - length(shown)
  paste0(toString(shown), if (more) paste(" and", more, "more"))
}

bootstrap_lineages <- function(found, options, replicates) {
  result <- core_bootstrap_tree(
    found$data, found$tree$columns, indexed_lineages(found, options), replicates
  )
  with_tree <- function(replicate) {
    replicate$tree <- labelled_like(replicate$tree, found$tree)
    replicate
  }
  structure(
    list(
      fit = found,
      replicates = lapply(result$replicates, with_tree),
      centre = with_tree(result$centre)
    ),
    class = "midline_tree_bootstrap"
  )
}

#' @rdname bootstrap
#' @export
print.midline_tree_bootstrap <- function(x, ...) {
  writeLines(paste(
    "Bootstrap:", plural(length(x$replicates), "replicate"), "of",
    plural(length(x$fit$paths), "lineage"), "through", plural(length(x$fit$distance), "row")
  ))
  invisible(x)
}

labelled_like <- function(data, fitted) {
  new_tree(data, fitted$labels, fitted$is_integer, fitted$columns)
}

# These two are as the core takes them.
indexed_lineages <- function(found, options) {
  labels <- found$tree$labels
  plausible <- lapply(found$plausible, function(tree) {
    tree$paths <- lapply(tree$paths, match, labels, nomatch = length(labels) + 1L)
    tree
  })
  codes <- match(found$clusters, labels, nomatch = 0L) - 1L
  c(options, list(
    tree = indexed_tree(found$tree), df = as.double(found$df), plausible = plausible, codes = codes
  ))
}

indexed_bootstrap <- function(refits) {
  indexed <- function(replicate) {
    replicate$tree <- indexed_tree(replicate$tree)
    replicate
  }
  list(
    tree = indexed_tree(refits$fit$tree),
    centre = indexed(refits$centre),
    replicates = lapply(refits$replicates, indexed)
  )
}
