#' Draw a classic curve
#'
#' `plot()` and `lines()` draw the curve, `points()` draws the rows' nearest points on it, and
#' `whiskers()` joins each row to its nearest point. All use the first two columns.
#'
#' The first three are also princurve's methods for the same class, and those serve if it is loaded.
#' They take graphical parameters too.
#'
#' @param x The data.
#' @param s The nearest points: the `s` of [principal_curve()] or [project_to_curve()].
#' @param ... Graphical parameters.
#' @return `NULL`, invisibly.
#' @examples
#' x <- scale(cars)
#' fit <- principal_curve(x)
#' plot(fit, xlim = range(x), ylim = range(x))
#' points(x)
#' whiskers(x, fit$s, col = "grey")
#' @export
whiskers <- function(x, s, ...) graphics::segments(x[, 1], x[, 2], s[, 1], s[, 2], ...)

classic_methods <- list(
  plot = function(x, ..., type = "l") plot(x$s[x$ord, , drop = FALSE], ..., type = type),
  lines = function(x, ...) graphics::lines(x$s[x$ord, , drop = FALSE], ...),
  points = function(x, ...) graphics::points(x$s, ...)
)

.onLoad <- function(...) { # nolint: object_name_linter.
  if (isNamespaceLoaded("princurve")) return()
  for (generic in names(classic_methods)) {
    method <- classic_methods[[generic]]
    registerS3method(generic, "principal_curve", method, asNamespace("graphics"))
  }
}

# A panel for each column, nine to a page so that the margins fit.
plot_iteration <- function(x, lambda, smoothed, approximation) {
  before <- graphics::par(mfrow = grDevices::n2mfrow(min(ncol(x), 9)), mar = c(4, 4, 1, 1))
  on.exit(graphics::par(before))
  labels <- if (is.null(colnames(x))) paste("column", seq_len(ncol(x))) else colnames(x)
  steps <- seq(min(lambda), max(lambda), length.out = nrow(approximation))
  for (j in seq_len(ncol(x))) {
    plot(lambda, x[, j], xlab = "lambda", ylab = labels[j], col = "grey50")
    graphics::lines(sort(lambda), smoothed[, j], lwd = 2)
    if (length(steps)) graphics::points(steps, approximation[, j], pch = 16, col = "red")
  }
}
