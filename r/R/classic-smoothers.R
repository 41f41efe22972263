#' The classic smoothers
#'
#' A list of the functions `smooth_spline`, `lowess` and `periodic_lowess`. Each is called as
#' `f(lambda, xj, ...)`, with the positions and one column in the order of the rows, and returns
#' the smoothed values **in ascending order of `lambda`**. A smoother of your own for
#' [principal_curve()] must do the same.
#'
#' `smooth_spline` takes these arguments of [smooth.spline()]: `df` (5 by default; `NULL` chooses
#' by cross-validation), `spar`, `w`, `cv`, `all.knots`, `nknots`, `df.offset`, `penalty` and `tol`.
#' Weights are in the order of the rows. [principal_curve()] also passes on `lambda`.
#'
#' `lowess` and `periodic_lowess` take `f`, `iter` and `delta`, as [lowess()] does. `f` is 2/3 for
#' the first and 0.6 for the second.
#'
#' @format A named list of three functions.
#' @examples
#' plot(cars)
#' lines(sort(cars$speed), smoother_functions$smooth_spline(cars$speed, cars$dist, df = 4))
#' @export
smoother_functions <- list(
  smooth_spline = function(lambda, xj, ..., df = 5) {
    smooth_column(lambda, xj, "smooth_spline")(..., df = df)
  },
  lowess = function(lambda, xj, ...) smooth_column(lambda, xj, "lowess")(...),
  periodic_lowess = function(lambda, xj, ..., f = 0.6) {
    smooth_column(lambda, xj, "periodic_lowess")(..., f = f)
  }
)

# This and as_smoother() return a function of the smoother's arguments alone, so that R's partial
# matching cannot take one of those for an argument of theirs.
smooth_column <- function(lambda, xj, name) {
  rows <- length(lambda)
  lambda <- as_numbers(lambda, "lambda", rows, "row")
  column <- matrix(as_numbers(xj, "xj", rows, "row"))
  function(...) {
    result <- core_smooth(lambda, column, as_smoother(name, rows)(...))
    warn_of(result$warnings)
    result$values
  }
}

as_smoother <- function(smoother, rows) {
  if (is.function(smoother)) return(user_smoother(smoother, rows))
  name <- smoother_name(smoother)
  if (name == "smooth_spline") spline_settings(rows) else lowess_settings(name)
}

smoother_name <- function(smoother) {
  known <- names(smoother_functions)
  # A wrapper may pass on the whole list of choices, which means the first.
  if (identical(smoother, known)) return(known[1])
  found <- if (is_string(smoother)) pmatch(chartr(".", "_", smoother), known) else NA
  if (is.na(found)) refuse("'smoother' should be one of ", toString(known), ", or a function.")
  known[found]
}

user_smoother <- function(smoother, rows) {
  function(...) {
    function(lambda, xj) as_numbers(smoother(lambda, xj, ...), "the smoother's result", rows, "row")
  }
}

spline_settings <- function(rows) {
  # nolint start: object_name_linter. These are smooth.spline's names.
  function(w = NULL, df = 5, spar = NULL, lambda = NULL, cv = FALSE, all.knots = FALSE,
           nknots = NULL, keep.data = FALSE, df.offset = 0, penalty = 1, tol = NULL, ...) {
    # nolint end
    refuse_extras(...)
    list(
      name = "smooth_spline",
      weights = as_weights(w, rows),
      df = unless_null(df, as_number, "df"),
      spar = unless_null(spar, as_number, "spar"),
      lambda = unless_null(lambda, as_number, "lambda"),
      cv = !identical(cv, NA) && as_flag(cv, "cv"),
      all_knots = as_flag(all.knots, "all.knots"),
      nknots = unless_null(nknots, as_count, "nknots"),
      df_offset = as_number(df.offset, "df.offset"),
      penalty = as_number(penalty, "penalty"),
      tol = unless_null(tol, as_number, "tol")
    )
  }
}

lowess_settings <- function(name) {
  function(f = if (name == "lowess") 2 / 3 else 0.6, iter = 3, delta = NULL, ...) {
    refuse_extras(...)
    list(
      name = name,
      f = as_number(f, "f"),
      iter = as_count(iter, "iter"),
      delta = unless_null(delta, as_number, "delta")
    )
  }
}
