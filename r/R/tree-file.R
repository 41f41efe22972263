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
load_tree <- function(path) load_saved(path, list(tree = decode_tree))

#' @rdname save_tree
#' @export
tree_to_json <- function(tree) {
  tree <- as_tree(tree)
  data <- indexed_tree(tree)
  support <- ifelse(is.na(data$support), "null", json_numbers(data$support))
  version <- core_tree(data)$version
  json_document("tree", version = version, c(
    columns = json_columns(tree$columns),
    labels = json_list(ifelse(tree$is_integer, tree$labels, json_strings(tree$labels))),
    paths = json_list(vapply(data$paths, function(path) json_list(path - 1L), "")),
    edges = json_list(
      sprintf('{"from": %d, "to": %d, "support": %s}', data$source - 1L, data$target - 1L, support)
    ),
    blur = json_numbers(tree$blur),
    curves = json_list(vapply(lapply(tree$curves, json_geometry), json_object, "")),
    islands = if (version > 1) json_points(tree$islands)
  ))
}

#' @rdname save_tree
#' @export
tree_from_json <- function(text) parse_saved(text, list(tree = decode_tree))

decode_tree <- function(fields) {
  labels <- decode_labels(fields[["labels"]])
  indices <- function(values, what) {
    is_index <- function(value) is.integer(value) && value >= 0 && value < length(labels)
    if (!all(vapply(decode_list(values, what), is_index, NA))) {
      refuse(what, " holds something other than an index into \"labels\".")
    }
    as.integer(unlist(values)) + 1L
  }
  edges <- decode_objects(fields, "edges")
  of_edges <- function(key) lapply(edges, `[[`, key)
  curves <- lapply(decode_objects(fields, "curves"), decode_geometry)
  has_islands <- length(curves) && fields[["version"]] > 1
  data <- core_tree(list(
    paths = lapply(decode_list(fields[["paths"]], "\"paths\""), indices, "each of \"paths\""),
    curves = curves,
    source = indices(of_edges("from"), "\"from\""),
    target = indices(of_edges("to"), "\"to\""),
    support = vapply(of_edges("support"), function(share) {
      if (is.null(share)) NaN else decode_numbers(list(share), "\"support\"")
    }, 0),
    blur = decode_numbers(list(fields[["blur"]]), "\"blur\""),
    islands = if (has_islands) decode_points(fields, "islands", length(curves[[1]]$centre))
  ))
  columns <- unless_null(fields[["columns"]], decode_columns, length(data$curves[[1]]$centre))
  new_tree(data, labels, vapply(fields[["labels"]], is.numeric, NA), columns)
}

decode_labels <- function(labels) {
  is_allowed <- function(label) is_string(label) || (is_number(label) && isTRUE(label %% 1 == 0))
  if (!all(vapply(decode_list(labels, "\"labels\""), is_allowed, NA))) {
    refuse("each of \"labels\" must be a string or an integer.")
  }
  text <- vapply(labels, label_text, "")
  if (anyDuplicated(text)) refuse("more than one label reads ", listed(text[duplicated(text)]), ".")
  text
}

decode_objects <- function(fields, key) {
  objects <- decode_list(fields[[key]], quoted(key))
  if (!all(vapply(objects, function(item) is.list(item) && !is.null(names(item)), NA))) {
    refuse("each of ", quoted(key), " must be an object.")
  }
  objects
}
