#' Curves
#'
#' A curve is parametrised by arc length. Get one from [fit_curve()] or [load_curve()], or make one
#' through given points: `spline_curve()` is the cubic spline, natural when open and periodic when
#' closed, and `polyline_curve()` has straight segments.
#'
#' Points are in the data's units. After a fit with `standardize`, positions, lengths and curvature
#' are in standardised ones. On the globe they are in metres.
#'
#' @param points A matrix or data frame of the points to pass through, in order.
#' @param closed Join the last point to the first.
#' @param x A curve.
#' @param ... Not used.
#' @return A plain list of class `midline_curve`, which `saveRDS()` keeps:
#' \item{length, closed}{Its arc length, and whether it is a loop.}
#' \item{roughness}{The integral of squared curvature. A corner makes it infinite.}
#' \item{columns}{The columns' names, or `NULL`.}
#' \item{scale}{What each column is divided by before distances are measured.}
#' \item{lonlat, chart}{On the globe: the columns of longitude and latitude, and the centre of the
#'   map on which `points` lie.}
#' \item{degree, centre, cutoff, points, fit}{The other fields of its [file][save_curve].}
#' @seealso [curve_at()] to evaluate a curve, and [predict.midline_curve()] to project on it.
#' @examples
#' square <- polyline_curve(cbind(c(0, 1, 1, 0), c(0, 0, 1, 1)), closed = TRUE)
#' square
#' predict(square, c(2, 0.5))
#' @name midline_curve
#' @export
spline_curve <- function(points, closed = FALSE) curve_through(points, TRUE, closed)

#' @rdname midline_curve
#' @export
polyline_curve <- function(points, closed = FALSE) curve_through(points, FALSE, closed)

#' @rdname midline_curve
#' @export
print.midline_curve <- function(x, ...) {
  kind <- if (x$degree == 3) "spline" else "polyline"
  writeLines(paste(if (x$closed) "Closed" else "Open", kind, "of", describe_extent(x)))
  invisible(x)
}

# How a curve shows in a column of a data frame.
#' @export
toString.midline_curve <- function(x, ...) "<curve>"

#' Evaluate a curve
#'
#' The point, the unit tangent and the curvature (one over the radius of the bend) at each
#' position, or a fine polyline along the whole curve.
#'
#' @param curve A [curve][midline_curve], or a result of [fit_curve()].
#' @param position Arc lengths. They wrap round a loop, and stop at an open end.
#' @return A matrix with a row for each position or vertex; for `curve_curvature()`, a vector.
#'   A closed curve repeats its first vertex last.
#' @examples
#' angle <- seq(0, 330, 30) * pi / 180
#' circle <- spline_curve(cbind(x = 2 * cos(angle), y = 2 * sin(angle)), closed = TRUE)
#' curve_at(circle, circle$length / 8)
#' curve_curvature(circle, 1:3)
#' @export
curve_at <- function(curve, position) points_along(core_at, curve, position)

#' @rdname curve_at
#' @export
curve_tangent <- function(curve, position) points_along(core_tangent, curve, position)

#' @rdname curve_at
#' @export
curve_curvature <- function(curve, position) {
  stats::setNames(core_curvature(as_curve(curve), as_positions(position)), names(position))
}

#' @rdname curve_at
#' @export
curve_vertices <- function(curve) {
  curve <- as_curve(curve)
  vertices <- core_vertices(curve)
  colnames(vertices) <- curve$columns
  vertices
}

#' Score any curve
#'
#' The criterion that [fit_curve()] minimises, under the squared loss: the weighted sum of squared
#' distances, plus `penalty` times the curve's roughness.
#'
#' @inheritParams fit_curve
#' @inheritParams curve_at
#' @param weights One for each row, where 2 counts as a repeated row.
#' @return A list of `residual`, `roughness` and `total`.
#' @examples
#' x <- as.matrix(cars)
#' criterion(x, polyline_curve(rbind(c(4, 2), c(25, 100))), penalty = 1)
#' @export
criterion <- function(x, curve, penalty, weights = NULL, missing = "error", threads = NULL) {
  curve <- as_curve(curve)
  x <- points_for(curve, x, "x")
  core_criterion(
    x, names_for(curve, x), curve, as_number(penalty, "penalty"), as_weights(weights, nrow(x)),
    as_missing(missing), as_threads(threads)
  )
}

new_curve <- function(data, columns, fit = NULL) {
  structure(c(data, list(columns = columns, fit = fit)), class = "midline_curve")
}

as_curve <- function(curve) {
  if (inherits(curve, "midline_fit")) return(curve$curve)
  if (!inherits(curve, "midline_curve")) {
    refuse("curve must be a midline curve or a result of fit_curve(), not ", class(curve)[1], ".")
  }
  curve
}

curve_through <- function(points, smooth, closed) {
  points <- as_points(points, "points")
  columns <- column_names(points)
  new_curve(core_curve_through(points, columns, smooth, as_flag(closed, "closed")), columns)
}

points_for <- function(curve, x, what) matched_points(x, what, length(curve$centre), curve$columns)

names_for <- function(curve, x) if (is.null(curve$columns)) column_names(x) else curve$columns

period_of <- function(curve) if (curve$closed) curve$length

as_positions <- function(position) {
  if (!is.numeric(position)) refuse("position must be numbers.")
  as.double(position)
}

points_along <- function(evaluate, curve, position) {
  curve <- as_curve(curve)
  points <- evaluate(curve, as_positions(position))
  rownames(points) <- names(position)
  colnames(points) <- curve$columns
  points
}

describe_extent <- function(curve) {
  sprintf(
    if (is.null(curve$lonlat)) "length %.4g in %s" else "length %.0f m in %s",
    curve$length, describe_columns(length(curve$centre), curve$columns)
  )
}
