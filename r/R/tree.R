#' Place rows on lineages
#'
#' `predict()` places each row by its coordinates alone, independently of the other rows and on the
#' scale of the fit. The fitted rows get their own results again. Columns are matched as for
#' [a curve][predict.midline_fit]. A row that is nearer to a disconnected cluster than to every
#' curve is on no lineage: it has `NA` positions and weights of 0, and is an outlier.
#'
#' @param object,tree A result of [lineages()] or of this `predict()`, or a [tree][save_tree].
#' @param x A result of [lineages()] or of this `predict()`.
#' @param first,second Lineages, each by its number or by its leaf's label as text.
#' @inheritParams predict.midline_fit
#' @return `predict()` gives a list of class `midline_assignment`, with the fields of [lineages()]
#'   from `position` to `edges`, `tree` and `data`. [trends()] and `plot()` take it.
#'
#'   `as.data.frame()` gives the rows' columns, their `cluster` if they were fitted, `position_1`,
#'   `weight_1` and so on for each lineage, then `position` (the mean), `distance` and `outlier`.
#'
#'   `shared_length()` gives the position up to which two lineages are one curve, or 0 if their
#'   roots differ.
#' @examples
#' result <- lineages(iris, "Species", root = "versicolor")
#' predict(result, iris[c(1, 150), ])$position
#' head(as.data.frame(result))
#' shared_length(result, "setosa", "virginica")
#' @export
predict.midline_tree <- function(object, newdata, missing = "error", threads = NULL, ...) {
  refuse_extras(...)
  curve <- object$curves[[1]]
  x <- points_for(curve, newdata, "newdata")
  rows <- core_assign(
    indexed_tree(object), x, names_for(curve, x), as_missing(missing), as_threads(threads)
  )
  new_assignment(rows, object, x)
}

#' @rdname predict.midline_tree
#' @export
predict.midline_assignment <- function(object, newdata = NULL, missing = "error", threads = NULL,
                                       ...) {
  if (!is.null(newdata)) return(predict(object$tree, newdata, missing, threads, ...))
  refuse_extras(...)
  new_assignment(object, object$tree, object$data)
}

#' @rdname predict.midline_tree
#' @export
as.data.frame.midline_assignment <- function(x, row.names = NULL, # nolint: object_name_linter.
                                             optional = FALSE, ...) {
  results <- list()
  results$cluster <- x$clusters
  for (k in seq_along(x$paths)) {
    results[paste0(c("position_", "weight_"), k)] <- list(x$position[, k], x$weights[, k])
  }
  results[per_row] <- x[c("mean_position", "distance", "outlier")]
  beside_data(x$data, results, row.names)
}

#' @rdname predict.midline_tree
#' @export
shared_length <- function(tree, first, second) {
  tree <- as_tree(tree)
  core_shared_length(
    indexed_tree(tree), one_lineage(first, tree, "first"), one_lineage(second, tree, "second")
  )
}

# `data` is the core's. A file tells a label that was an integer from one that was text.
new_tree <- function(data, labels, is_integer, columns) {
  paths <- lapply(data$paths, function(path) labels[path])
  leaves <- vapply(paths, utils::tail, "", 1)
  tree <- list(
    paths = stats::setNames(paths, leaves),
    curves = stats::setNames(lapply(data$curves, new_curve, columns), leaves),
    edges = edge_frame(data$edges, labels),
    labels = labels,
    is_integer = is_integer,
    columns = columns,
    blur = data$blur
  )
  if (length(data$islands)) tree$islands <- data$islands
  structure(tree, class = "midline_tree")
}

as_tree <- function(tree) {
  if (inherits(tree, "midline_assignment")) return(tree$tree)
  if (!inherits(tree, "midline_tree")) {
    refuse("tree must be a midline tree or a result of lineages(), not ", class(tree)[1], ".")
  }
  tree
}

# The tree as the core takes it.
indexed_tree <- function(tree) {
  index <- function(labels) {
    found <- match(labels, tree$labels)
    if (anyNA(found)) refuse("the tree's labels lack ", listed(labels[is.na(found)]), ".")
    found
  }
  list(
    paths = lapply(tree$paths, index), curves = tree$curves, source = index(tree$edges$source),
    target = index(tree$edges$target), support = tree$edges$support, blur = tree$blur,
    islands = tree$islands
  )
}

# The clusters that no lineage passes through.
off_the_tree <- function(tree) setdiff(tree$labels, unlist(tree$paths))

# The rows without a position, other than those dropped for a missing value. A curve has none.
on_no_lineage <- function(rows) {
  if (is.null(rows$tree)) return(logical(length(rows$distance)))
  unname(is.na(rows$mean_position) & !is.na(rows$distance))
}

edge_frame <- function(edges, labels) {
  data.frame(
    source = labels[edges$source], target = labels[edges$target], support = nan_to_na(edges$support)
  )
}

nan_to_na <- function(values) replace(values, is.nan(values), NA)

new_assignment <- function(rows, tree, x) {
  both <- list(rownames(x), names(tree$paths))
  by_lineage <- function(values) structure(nan_to_na(values), dimnames = both)
  by_row <- function(values) stats::setNames(nan_to_na(values), rownames(x))
  assignment <- c(
    lapply(rows[c("position", "weights")], by_lineage),
    lapply(rows[c("mean_position", "distance", "outlier")], by_row),
    tree[c("paths", "curves", "edges")],
    list(tree = tree, data = x)
  )
  structure(assignment, class = "midline_assignment")
}

# A number counts the lineages, and text is a leaf's label. NULL is all of them.
lineage_numbers <- function(lineage, tree, name = "lineage") {
  leaf_numbers(lineage, names(tree$paths), name)
}

leaf_numbers <- function(lineage, leaves, name = "lineage") {
  if (is.null(lineage)) return(seq_along(leaves))
  if (!length(lineage) || !is.atomic(lineage) || anyNA(lineage)) {
    refuse(name, " must be a number, or one of the leaves ", listed(leaves), ".")
  }
  numbers <- vapply(seq_along(lineage), function(k) {
    core_find_lineage(leaves, label_text(lineage[k]), label_values(lineage[k]), name)
  }, 0L)
  unique(numbers)
}

one_lineage <- function(lineage, tree, name) {
  if (length(lineage) != 1) refuse(name, " must be one lineage.")
  lineage_numbers(lineage, tree, name)
}
