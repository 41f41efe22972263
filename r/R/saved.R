# Curve files and tree files. The core knows their fields, and this their bytes.

file_format <- function(kind) paste0("midline-", kind)

load_saved <- function(path, kinds) {
  path <- as_path(path)
  if (file.access(path, 4) != 0) refuse(path, ": there is no such file, or it may not be read.")
  introduce_refusal(parse_saved(read_text(path), kinds), path, ": ")
}

parse_saved <- function(text, kinds) {
  if (!is.character(text)) refuse("text must be a string.")
  wanted <- paste("a", kinds, "file", collapse = " or ")
  parsed <- tryCatch(
    jsonlite::parse_json(paste(text, collapse = "\n")),
    error = function(error) refuse("this is not ", wanted, ": it is not valid JSON.")
  )
  saved <- with_advice(
    core_from_json(parsed, "curve" %in% kinds, "tree" %in% kinds),
    c(curve_file = "Open it with load_curve().", tree_file = "Open it with load_tree().")
  )
  fit <- if (is.null(saved$tree)) {
    new_curve(saved$curve, saved$columns, saved$fit)
  } else {
    new_tree(saved$tree, saved$labels, saved$is_integer, saved$columns)
  }
  fit$space <- saved$space
  fit
}
