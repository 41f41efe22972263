#' Save and load curves
#'
#' A curve file is JSON that midline's R package, Python package and command line all read and
#' write. Numbers are written in full, so a loaded curve gives the same bits as the original. A
#' file is written whole or not at all. A damaged file, or one from a newer midline, is refused.
#'
#' @inheritParams curve_at
#' @param path The file's name.
#' @param text The text of a curve file.
#' @return `load_curve()` and `curve_from_json()` give a [curve][midline_curve], and
#'   `curve_to_json()` a string. `save_curve()` gives `path`, invisibly.
#' @examples
#' path <- tempfile(fileext = ".json")
#' save_curve(fit_curve(cars, df = 3), path)
#' predict(load_curve(path), data.frame(dist = 40, speed = 15))
#' @export
save_curve <- function(curve, path) {
  write_whole(charToRaw(curve_to_json(curve)), as_path(path))
  invisible(path)
}

#' @rdname save_curve
#' @export
load_curve <- function(path) load_saved(path, list(curve = decode_curve))

#' @rdname save_curve
#' @export
curve_to_json <- function(curve) {
  curve <- as_curve(curve)
  json_document("curve", c(
    columns = json_columns(curve$columns),
    fit = if (is.null(curve$fit)) "null" else json_fit(curve$fit),
    json_geometry(curve)
  ))
}

#' @rdname save_curve
#' @export
curve_from_json <- function(text) parse_saved(text, list(curve = decode_curve))

# The fields that a curve also has in a tree file.
json_geometry <- function(curve) {
  c(
    degree = curve$degree,
    closed = tolower(curve$closed),
    vapply(curve[c("centre", "scale", "cutoff")], json_vector, ""),
    points = json_points(curve$points)
  )
}

json_fit <- function(fit) {
  penalty <- if (is.finite(fit$penalty)) json_numbers(fit$penalty) else "null"
  sprintf('{"df": %s, "penalty": %s, "loss": "%s"}', json_numbers(fit$df), penalty, fit$loss)
}

decode_curve <- function(fields) {
  data <- decode_geometry(fields)
  new_curve(
    data,
    unless_null(fields[["columns"]], decode_columns, length(data$centre)),
    unless_null(fields[["fit"]], decode_fit)
  )
}

decode_geometry <- function(fields) {
  centre <- decode_numbers(fields[["centre"]], "\"centre\"")
  points <- decode_points(fields, "points", length(centre))
  core_curve(list(
    degree = decode_choice(fields, "degree", list(1L, 3L)),
    closed = decode_choice(fields, "closed", list(TRUE, FALSE)),
    points = points,
    centre = centre,
    scale = decode_numbers(fields[["scale"]], "\"scale\""),
    cutoff = decode_numbers(fields[["cutoff"]], "\"cutoff\"")
  ))
}

decode_fit <- function(fit) {
  if (!is.list(fit)) refuse("\"fit\" must be an object or null.")
  list(
    df = as_number(fit[["df"]], "\"df\""),
    penalty = if (is.null(fit[["penalty"]])) Inf else as_number(fit[["penalty"]], "\"penalty\""),
    loss = as_choice(fit[["loss"]], "\"loss\"", c("robust", "squared"))
  )
}
