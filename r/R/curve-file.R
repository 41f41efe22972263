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
load_curve <- function(path) {
  path <- as_path(path)
  if (file.access(path, 4) != 0) refuse(path, ": there is no such file, or it may not be read.")
  tryCatch(
    curve_from_json(read_text(path)),
    midline_input_error = function(error) refuse(path, ": ", error$cause)
  )
}

#' @rdname save_curve
#' @export
curve_to_json <- function(curve) {
  curve <- as_curve(curve)
  fields <- c(
    format = json_strings(file_format),
    version = file_version,
    columns = if (is.null(curve$columns)) "null" else json_list(json_strings(curve$columns)),
    fit = if (is.null(curve$fit)) "null" else json_fit(curve$fit),
    degree = curve$degree,
    closed = tolower(curve$closed),
    vapply(curve[c("centre", "scale", "cutoff")], json_vector, ""),
    points = json_list(apply(curve$points, 1, json_vector))
  )
  paste0("{\n", paste0("  \"", names(fields), "\": ", fields, collapse = ",\n"), "\n}\n")
}

#' @rdname save_curve
#' @export
curve_from_json <- function(text) {
  if (!is.character(text)) refuse("text must be a string.")
  fields <- tryCatch(
    jsonlite::parse_json(paste(text, collapse = "\n")),
    error = function(error) refuse("this is not a curve file: it is not valid JSON.")
  )
  if (!is.list(fields) || !identical(fields[["format"]], file_format)) {
    refuse("this is not a curve file: it lacks \"format\": \"", file_format, "\".")
  }
  version <- fields[["version"]]
  if (is.integer(version) && version > file_version) {
    refuse(
      "this curve file has version ", version, ", and this midline reads up to version ",
      file_version, ". Upgrade midline."
    )
  }
  tryCatch(
    decode_curve(fields),
    midline_input_error = function(error) refuse("the curve file is damaged: ", error$cause)
  )
}

file_format <- "midline-curve"
file_version <- 1L

json_list <- function(items) paste0("[", paste(items, collapse = ", "), "]")

json_strings <- function(strings) {
  vapply(enc2utf8(strings), jsonlite::toJSON, "", auto_unbox = TRUE, USE.NAMES = FALSE)
}

# jsonlite would write 15 digits, and a double needs 17. The ".0" keeps the sign of -0.
json_numbers <- function(values) sub("^(-?[0-9]+)$", "\\1.0", sprintf("%.17g", values))

json_vector <- function(values) json_list(json_numbers(values))

json_fit <- function(fit) {
  penalty <- if (is.finite(fit$penalty)) json_numbers(fit$penalty) else "null"
  sprintf('{"df": %s, "penalty": %s, "loss": "%s"}', json_numbers(fit$df), penalty, fit$loss)
}

decode_curve <- function(fields) {
  decode_choice(fields, "version", list(file_version))
  centre <- decode_numbers(fields[["centre"]], "\"centre\"")
  points <- lapply(decode_list(fields[["points"]], "\"points\""), decode_numbers, "each point")
  if (any(lengths(points) != length(centre))) {
    refuse("each of \"points\" must have ", length(centre), " values, as \"centre\" has.")
  }
  data <- core_curve(list(
    degree = decode_choice(fields, "degree", list(1L, 3L)),
    closed = decode_choice(fields, "closed", list(TRUE, FALSE)),
    points = matrix(as.double(unlist(points)), length(points), length(centre), byrow = TRUE),
    centre = centre,
    scale = decode_numbers(fields[["scale"]], "\"scale\""),
    cutoff = decode_numbers(fields[["cutoff"]], "\"cutoff\"")
  ))
  new_curve(
    data,
    unless_null(fields[["columns"]], decode_columns, length(centre)),
    unless_null(fields[["fit"]], decode_fit)
  )
}

decode_choice <- function(fields, key, allowed) {
  if (!any(vapply(allowed, identical, NA, fields[[key]]))) {
    refuse(quoted(key), " must be ", paste(tolower(unlist(allowed)), collapse = " or "), ".")
  }
  fields[[key]]
}

decode_list <- function(value, what) {
  if (!is.list(value) || !is.null(names(value))) refuse(what, " must be a list.")
  value
}

decode_numbers <- function(values, what) {
  if (!all(vapply(decode_list(values, what), is_number, NA)) || !all(is.finite(unlist(values)))) {
    refuse(what, " holds something other than a finite number.")
  }
  as.double(unlist(values))
}

decode_columns <- function(columns, count) {
  are_strings <- all(vapply(decode_list(columns, "\"columns\""), is_string, NA))
  if (!are_strings || length(columns) != count || anyDuplicated(columns)) {
    refuse("\"columns\" must be ", count, " distinct names, or null.")
  }
  unlist(columns)
}

decode_fit <- function(fit) {
  if (!is.list(fit)) refuse("\"fit\" must be an object or null.")
  list(
    df = as_number(fit[["df"]], "\"df\""),
    penalty = if (is.null(fit[["penalty"]])) Inf else as_number(fit[["penalty"]], "\"penalty\""),
    loss = as_choice(fit[["loss"]], "\"loss\"", c("robust", "squared"))
  )
}
