#' Save and load trees
#'
#' A tree is the part of a result of [lineages()] that places new rows. A tree file is JSON that
#' midline's R package, Python package and command line all read and write, with the promises of a
#' [curve file][save_curve]. To keep the rows' results too, use `saveRDS()`.
#'
#' @param tree A result of [lineages()], or a tree.
#' @param path The file's name.
#' @param text The text of a tree file.
#' @return `load_tree()` and `tree_from_json()` give a plain list of class `midline_tree`, with the
#'   `paths`, `curves` and `edges` of [lineages()], the clusters' `labels` and the `columns`. Where
#'   clusters are disconnected it also has `islands`, points in them in the curves' coordinates.
#'   `tree_to_json()` gives a string. `save_tree()` gives `path`, invisibly.
#' @examples
#' path <- tempfile(fileext = ".json")
#' save_tree(lineages(iris, "Species", root = "setosa"), path)
#' predict(load_tree(path), iris[51:53, ])$position
#' @export
save_tree <- function(tree, path) {
  write_whole(charToRaw(tree_to_json(tree)), as_path(path))
  invisible(path)
}

#' @rdname save_tree
#' @export
load_tree <- function(path) load_saved(path, "tree")

#' @rdname save_tree
#' @export
tree_to_json <- function(tree) {
  tree <- as_tree(tree)
  values <- as.double(replace(tree$labels, !tree$is_integer, NA))
  core_tree_to_json(tree, indexed_tree(tree), values)
}

#' @rdname save_tree
#' @export
tree_from_json <- function(text) parse_saved(text, "tree")
