#' Hastie and Stuetzle's principal curve
#'
#' The classic algorithm, with the arguments and results of the princurve package. It smooths each
#' column against `lambda`, projects the rows on the result, and repeats. [fit_curve()] usually
#' finds a better curve.
#'
#' Unlike in princurve, weights stay with their rows, the starting `dist` is the true sum of
#' squares, an exact fit converges, a large offset costs no digits, tied rows are allowed, and the
#' periodic bias correction is smoothed.
#'
#' @param x A numeric matrix, with a row for each point and no missing values.
#' @param start A matrix of vertices, or an earlier result for the same rows. By default the first
#'   principal component, or [start_circle()] for `"periodic_lowess"`.
#' @param thresh The fit has converged when `dist` changes by no more than this share.
#' @param maxit The most iterations.
#' @param stretch Each end of the curve is extended by this many times its end segment.
#' @param smoother `"smooth_spline"`, `"lowess"`, `"periodic_lowess"` (for a loop), or a function
#'   like those in [smoother_functions].
#' @param approx_points Reduce the curve to this many vertices before projecting. `FALSE` keeps one
#'   for each row.
#' @param trace Print `dist` at each iteration.
#' @param plot_iterations Draw each smoothed column against `lambda` at each iteration.
#' @param ... Arguments for the smoother, such as `df`, `w` or `f`. See [smoother_functions].
#' @param textbook Project on the spline itself and keep its parameter as `lambda`. This needs
#'   `"smooth_spline"` and no `approx_points`.
#' @inheritParams fit_curve
#' @return A list of class `"principal_curve"`:
#' \item{s}{Each row's nearest point on the curve.}
#' \item{ord}{The rows in their order along the curve.}
#' \item{lambda}{Each row's position: 0 for the first of `ord`, then growing by the straight
#'   distance from one row of `s` to the next.}
#' \item{dist}{The sum of squared distances to the curve.}
#' \item{converged, num_iterations, call}{How the fit ended, and how it was asked for.}
#' @references Hastie, T. and Stuetzle, W. (1989). Principal curves. *Journal of the American
#'   Statistical Association* 84, 502-516.
#' @seealso [predict.principal_curve()], [whiskers()] and [project_to_curve()].
#' @examples
#' t <- runif(100, -1, 1)
#' x <- cbind(t, t^2) + rnorm(200, sd = 0.1)
#' fit <- principal_curve(x)
#' plot(x)
#' lines(fit)
#' whiskers(x, fit$s)
#' @export
principal_curve <- function(x, start = NULL, thresh = 0.001, maxit = 10, stretch = 2,
                            smoother = "smooth_spline", approx_points = FALSE, trace = FALSE,
                            plot_iterations = FALSE, ..., textbook = FALSE, threads = NULL) {
  x <- classic_points(x, "x")
  options <- list(
    start = unless_null(start, classic_start, x),
    thresh = as_number(thresh, "thresh"),
    # As a bound on a loop, Inf and 2.5 both make sense.
    maxit = ceiling(min(max(as_number(maxit, "maxit"), 0), 1e6)),
    stretch = as_stretch(stretch),
    smoother = as_smoother(smoother, nrow(x))(...),
    approx_points = if (isFALSE(approx_points)) 0 else as_count(approx_points, "approx_points"),
    textbook = as_flag(textbook, "textbook")
  )
  result <- core_principal_curve(
    x, column_names(x), options,
    if (trace) print_iteration,
    if (plot_iterations) function(...) plot_iteration(x, ...),
    as_threads(threads)
  )
  warn_of(result$warnings)
  fields <- c(
    result$rows[c("s", "ord", "lambda", "dist")],
    result[c("converged", "num_iterations")],
    list(call = match.call())
  )
  # An attribute, since callers rely on the exact list of fields.
  structure(fields, class = "principal_curve", model = result$model)
}

#' Project rows on a polyline
#'
#' Finds each row's nearest point on the polyline with vertices `s`, as princurve does. `lambda`
#' starts at the first row and follows the straight lines between the rows' nearest points, so it
#' depends on which rows are given. For positions that do not, use [predict.principal_curve()] or
#' [polyline_curve()].
#'
#' @param x A numeric matrix. A row with an `NA` gets `NaN`, and comes last in `ord`.
#' @param s A matrix of at least two vertices, in order.
#' @inheritParams principal_curve
#' @return A list of `s`, `ord`, `lambda`, `dist_ind` (each row's squared distance) and `dist`,
#'   with the class and the meanings that they have in [principal_curve()].
#' @examples
#' x <- cbind(c(0.2, 0.9, 1.5), c(0.1, -0.1, 0.6))
#' project_to_curve(x, rbind(c(0, 0), c(1, 0), c(1, 1)))
#' @export
project_to_curve <- function(x, s, stretch = 2, threads = NULL) {
  x <- classic_points(x, "x")
  s <- classic_points(s, "s")
  check_vertices(s, "s", x)
  if (nrow(x) == 0) refuse("'x' must contain at least one row.")
  rows <- core_project_to_curve(x, column_names(x), s, as_stretch(stretch), as_threads(threads))
  structure(rows, class = "principal_curve")
}

#' A starting loop
#'
#' Projects the rows on an ellipse in the first two columns. It is centred on the means, and its
#' radii are the mean absolute deviations.
#'
#' @param x A numeric matrix with at least two columns.
#' @return A list like that of [project_to_curve()], which can be a `start`.
#' @examples
#' plot(start_circle(matrix(rnorm(200), 100)))
#' @export
start_circle <- function(x) {
  x <- classic_points(x, "x")
  structure(core_start_circle(x, column_names(x)), class = "principal_curve")
}

#' Place new rows on a classic curve
#'
#' Projects rows on the curve of a classic fit. Unlike in [project_to_curve()], `lambda` is on the
#' fit's scale and no row's depends on another: the fitted rows get their own again, and a row
#' before the first gets a negative one.
#'
#' @param object A result of [principal_curve()].
#' @param newdata A matrix, a data frame, or a vector for one row. Columns are matched by name if
#'   both it and the fit have names. By default the fit itself is returned.
#' @inheritParams fit_curve
#' @param ... Not used.
#' @return A list like that of [project_to_curve()].
#' @examples
#' fit <- principal_curve(as.matrix(trees[1:25, ]))
#' predict(fit, trees[26:31, ])$lambda
#' @export
predict.principal_curve <- function(object, newdata = NULL, threads = NULL, ...) {
  refuse_extras(...)
  if (is.null(newdata)) return(object)
  model <- attr(object, "model")
  if (is.null(model)) {
    refuse("predict needs a result of principal_curve(). For a polyline, use project_to_curve().")
  }
  x <- matched_points(newdata, "newdata", ncol(object$s), column_names(object$s))
  rows <- core_classic_predict(model, x, column_names(x), as_threads(threads))
  structure(rows, class = "principal_curve")
}

#' @export
print.principal_curve <- function(x, ...) {
  print(x[seq_along(x)], ...)
  invisible(x)
}

classic_points <- function(x, name) {
  if (!is.matrix(x)) refuse("'", name, "' must be a matrix. Convert it with as.matrix().")
  as_points(x, paste0("'", name, "'"))
}

check_vertices <- function(s, name, x) {
  if (ncol(s) != ncol(x)) refuse("'x' and '", name, "' must have an equal number of columns.")
  if (nrow(s) < 2) refuse("'", name, "' must contain at least two rows.")
}

as_stretch <- function(stretch) {
  stretch <- as_number(stretch, "'stretch'")
  if (stretch < 0) refuse("'stretch' should be larger than or equal to 0.")
  stretch
}

classic_start <- function(start, x) {
  if (is.matrix(start)) {
    check_vertices(start, "start", x)
    return(as_points(start, "'start'"))
  }
  if (!inherits(start, "principal_curve")) {
    refuse("Invalid starting curve: 'start' should be a matrix or principal_curve.")
  }
  if (!identical(dim(start[["s"]]), dim(x))) {
    refuse("'start' was fitted to other rows than 'x'. Give its vertices: start$s[start$ord, ].")
  }
  list(
    s = as_points(start[["s"]], "start$s"),
    ord = unless_null(start[["ord"]], as_rows, "start$ord", x),
    lambda = as_numbers(start[["lambda"]], "start$lambda", nrow(x), "row"),
    dist = as_number(start[["dist"]], "start$dist")
  )
}

print_iteration <- function(iteration, dist) {
  label <- if (iteration == 0) "Starting curve" else paste("Iteration", iteration)
  cat(label, "---distance^2: ", dist, "\n", sep = "")
}
