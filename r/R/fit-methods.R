#' Place rows on a curve
#'
#' `predict()` finds each row's nearest point on the whole curve, independently of the other rows
#' and on the fit's scale. A tie goes to the smaller position. With `time`, it is the nearest point
#' of the stretch that the row's time allows. Only the order of those times counts.
#'
#' When both the curve and `newdata` have column names, they are matched by name: other columns of
#' `newdata` are ignored, and an absent one is an error. Otherwise columns are taken in order.
#'
#' @param object,x A result of [fit_curve()]. `predict()` also takes a [curve][midline_curve].
#' @param newdata A matrix, a data frame, or a vector for one row. By default, the fitted rows.
#' @inheritParams fit_curve
#' @param row.names Names for the rows, in place of the data's.
#' @param optional,... Not used.
#' @return `predict()` gives a data frame of `position`, `distance`, `outlier`, any `offset`, and
#'   the matrix `projected` of nearest points. Only a fitted curve flags outliers.
#'
#'   `fitted()` gives the matrix of the fitted rows' nearest points, and `residuals()` the data
#'   less those, in the data's units.
#'
#'   `as.data.frame()` gives the fitted columns, then `position`, `distance` and `outlier`. A fitted
#'   column with one of those names gains a suffix.
#' @examples
#' fit <- fit_curve(trees[1:25, ], standardize = TRUE)
#' predict(fit, trees[26:31, ])
#' head(residuals(fit))
#' head(as.data.frame(fit))
#' @export
predict.midline_fit <- function(object, newdata = NULL, missing = "error", threads = NULL,
                                time = NULL, passes = NULL, ...) {
  if (!is.null(newdata)) {
    return(predict.midline_curve(object$curve, newdata, missing, threads, time, passes, ...))
  }
  if (!is.null(time) || !is.null(passes)) refuse("time and passes go with newdata.")
  refuse_extras(...)
  projection_frame(object, object$curve, object$data)
}

#' @rdname predict.midline_fit
#' @export
predict.midline_curve <- function(object, newdata, missing = "error", threads = NULL, time = NULL,
                                  passes = NULL, ...) {
  refuse_extras(...)
  x <- points_for(object, newdata, "newdata")
  rows <- core_project(
    object, x, names_for(object, x), timing_in(newdata, time, passes, x), as_missing(missing),
    as_threads(threads)
  )
  projection_frame(rows, object, x)
}

per_row <- c("position", "distance", "outlier")

projection_frame <- function(rows, curve, x) {
  frame <- list2DF(lapply(rows[intersect(c(per_row, "offset"), names(rows))], unname))
  row.names(frame) <- frame_names(x)
  frame$projected <- curve_at(curve, stats::setNames(frame$position, rownames(x)))
  # For trends() and embed_curve(), which wrap round a loop.
  attr(frame, "period") <- period_of(curve)
  frame
}

#' @rdname predict.midline_fit
#' @importFrom stats fitted predict residuals
#' @export
fitted.midline_fit <- function(object, ...) {
  projected <- curve_at(object, object$position)
  dimnames(projected) <- dimnames(object$data)
  projected
}

#' @rdname predict.midline_fit
#' @export
residuals.midline_fit <- function(object, ...) object$data - fitted(object)

#' @rdname predict.midline_fit
#' @export
as.data.frame.midline_fit <- function(x, row.names = NULL, # nolint: object_name_linter.
                                      optional = FALSE, ...) {
  beside_data(x$data, x[per_row], row.names)
}

beside_data <- function(points, results, row_names) {
  data <- as.data.frame(points)
  names(data) <- make.unique(c(names(results), names(data)))[-seq_along(results)]
  frame <- list2DF(c(data, lapply(results, unname)))
  row.names(frame) <- if (is.null(row_names)) frame_names(points) else row_names
  frame
}

#' Describe a fit
#'
#' `print()` shows how far to trust a fit, its main facts, and then the doubts and the notes;
#' [diagnose()] explains them. `summary()` adds the spread of the distances, the criterion, and
#' the starts that were tried.
#'
#' @param object,x A result of [fit_curve()], or its summary.
#' @param ... Not used.
#' @return `summary()` gives a list of `description`, `distance`, `criterion` and `candidates`.
#' @examples
#' summary(fit_curve(faithful, standardize = TRUE))
#' @export
summary.midline_fit <- function(object, ...) {
  structure(
    list(
      description = describe_fit(object),
      distance = stats::quantile(object$distance, na.rm = TRUE),
      criterion = unlist(object$criterion),
      candidates = object$candidates[names(object$candidates) != "curve"]
    ),
    class = "summary.midline_fit"
  )
}

#' @rdname summary.midline_fit
#' @export
print.midline_fit <- function(x, ...) {
  writeLines(describe_fit(x))
  invisible(x)
}

#' @rdname summary.midline_fit
#' @export
print.summary.midline_fit <- function(x, ...) {
  writeLines(c(x$description, "", "Distance to the curve:"))
  print(x$distance, digits = 3)
  writeLines(c("", "Criterion:"))
  print(x$criterion, digits = 4)
  writeLines(c("", "Starts, best first:"))
  print(x$candidates, digits = 3, row.names = FALSE)
  invisible(x)
}

describe_fit <- function(fit) {
  said <- said_of(fit, fit$curve$columns, fit)
  core_fit_summary(fit, said, nrow(fit$candidates), is.null(fit$options$closed))
}

# A script for princurve would get NULL for these, or by partial matching the wrong numbers.
princurve_fields <- c(
  lambda = "fit$position", ord = "order(fit$position)", s = "fitted(fit)",
  dist_ind = "fit$distance^2", dist = "sum(fit$distance^2)"
)

#' @export
`$.midline_fit` <- function(x, name) {
  if (name %in% names(princurve_fields)) {
    refuse(name, " is princurve's name. After fit_curve(), use ", princurve_fields[[name]], ".")
  }
  NextMethod()
}
