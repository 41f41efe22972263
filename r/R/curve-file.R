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
load_curve <- function(path) load_saved(path, "curve")

#' @rdname save_curve
#' @export
curve_to_json <- function(curve) core_curve_to_json(as_curve(curve))

#' @rdname save_curve
#' @export
curve_from_json <- function(text) parse_saved(text, "curve")
