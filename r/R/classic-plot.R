#' Draw a classic curve
#'
#' `plot()` and `lines()` draw the curve, `points()` draws the rows' nearest points on it, and
#' `whiskers()` joins each row to its nearest point. All use the first two columns.
#'
#' @param x A result of [principal_curve()] or [project_to_curve()]. For `whiskers()`, the data.
#' @param s The nearest points: the result's `s`.
#' @param type The type of plot.
#' @param ... Graphical parameters.
#' @return `NULL`, invisibly.
#' @examples
#' x <- scale(cars)
#' fit <- principal_curve(x)
#' plot(fit, xlim = range(x), ylim = range(x))
#' points(x)
#' whiskers(x, fit$s, col = "grey")
#' @export
plot.midline_classic <- function(x, ..., type = "l") {
  plot(x$s[x$ord, , drop = FALSE], ..., type = type)
}

#' @rdname plot.midline_classic
#' @export
lines.midline_classic <- function(x, ...) graphics::lines(x$s[x$ord, , drop = FALSE], ...)

#' @rdname plot.midline_classic
#' @export
points.midline_classic <- function(x, ...) graphics::points(x$s, ...)

#' @rdname plot.midline_classic
#' @export
whiskers <- function(x, s, ...) graphics::segments(x[, 1], x[, 2], s[, 1], s[, 2], ...)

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
