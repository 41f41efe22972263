#' Fit a principal curve
#'
#' Fits a smooth curve through the middle of the rows of `x`. It tries many starts and chooses the
#' smoothness itself. Each row's position along the curve orders the data.
#'
#' Without `root` or pins, a given start sets the direction. Otherwise the curve starts at the
#' smaller value of the column in which its ends differ most. A loop starts at the least value of
#' its widest column, and runs anticlockwise in its two widest.
#'
#' @param x A numeric matrix or data frame, with a row for each point.
#' @param weights One for each row. 0 acts as an absent row, which still gets a position. They are
#'   relative, unless `penalty` is given: then 2 counts as a repeated row.
#' @param closed `TRUE` fits a loop, and `FALSE` a curve with two ends. `NULL` decides from the
#'   data.
#' @param df Flexibility as degrees of freedom; 2 is a straight line. It is chosen from the data
#'   when both this and `penalty` are `NULL`.
#' @param penalty The higher, the smoother: the weight of roughness in the criterion, in units of
#'   length cubed.
#' @param loss `"robust"` limits the pull of rows far from the curve; `"squared"` does not.
#' @param starts A list of names (`"pca"`, `"clusters"`, `"tree"`, `"graph"`, `"perturbed"`),
#'   matrices of vertices, curves and fits, or just one of these. `NULL` tries every name.
#' @param root Rows, as numbers from 1, names or a mask. The curve starts at the end nearer to
#'   them, and a loop starts at them.
#' @param pin_start,pin_end Coordinates that an end must equal: in column order, or named.
#' @param standardize Divide each column by its standard deviation first. Points stay in the data's
#'   units; positions, distances and the penalty are in standardised ones.
#' @param missing What to do with a row that has an `NA`. `"error"` refuses, `"drop"` leaves it
#'   without a position, and `"partial"` uses the coordinates that it has.
#' @param columns The names of the columns to use, or names for columns that have none.
#' @param max_iter The most iterations of the final descent.
#' @param tol The descent has converged when a step would lower the criterion by less than this
#'   share.
#' @param seed The same input and seed give the same result. R's random numbers are not used.
#' @param threads `NULL` uses every core. The result does not depend on it.
#' @param progress `TRUE` for a bar, or a function that is given each step: a list of `stage`
#'   (`"search"`, `"smoothness"` or `"descent"`), `start`, `iteration`, `fraction` and `curve`.
#'   An error in it cancels the fit.
#' @param time For each row a number, date or ordered factor that rises along the curve, or the name
#'   of a column of them. It may be exact, coarse, or `NA` for most rows. It sets the route and the
#'   direction, and the curve may then cross or retrace itself. A row goes to the nearest point of
#'   the stretch that its time allows.
#' @param passes Each row's trip, lap or stroke, or a column's name. Times are compared only within
#'   one.
#' @param lonlat Fit on the globe, and measure in metres. `NULL` does so for two columns with the
#'   usual names, which are then the only coordinates unless `columns` lists more. With `TRUE` and
#'   no such names, the first two are longitude and latitude.
#' @return A list of class `midline_fit`:
#' \item{curve}{The [curve][midline_curve].}
#' \item{position}{The arc length of each row's nearest point, from 0 to `curve$length`.}
#' \item{distance}{The Euclidean distance to that point.}
#' \item{offset}{For two columns or on the globe: the distance, positive to the left.}
#' \item{outlier}{Whether the row is far beyond the scatter around its position.}
#' \item{trust}{`"sound"`, `"doubtful"` or `"no_curve"`.}
#' \item{stability}{From 0 to 1: how well the order agrees with those of the other plausible
#'   routes.}
#' \item{reason, advice}{Why it has that trust, and what to try. A sound result needs no advice.}
#' \item{df, penalty, loss}{The smoothness in both forms, and the loss. A straight line has an
#'   infinite penalty.}
#' \item{criterion}{A list of `residual`, `roughness` and `total`.}
#' \item{trace}{The total at the start of the final descent, then after each iteration.}
#' \item{converged, stop, stop_reason, iterations}{`stop` is `"converged"`, `"max_iter"` or
#'   `"stalled"`, and `stop_reason` is a sentence.}
#' \item{variance_explained}{One minus the squared distances over the total sum of squares.}
#' \item{start}{The name of the winning start.}
#' \item{candidates}{A data frame of the starts tried, winner first: `name`, `df`, `residual`,
#'   `roughness`, `total`, `score` (lower is better), `converged`, `dropped_early` and `curve`.}
#' \item{warnings}{Sentences about anything that did not go as asked. Each is also signalled.}
#' \item{findings}{The doubts, gravest first, and then the notes, as in [diagnose()].}
#' \item{data, weights, options}{The matrix that was fitted, its weights or `NULL`, and the other
#'   options, from which [diagnose()] and [bootstrap()] refit.}
#' @seealso [predict.midline_fit()], [plot.midline_fit()], [summary.midline_fit()], [diagnose()],
#'   [profile.midline_fit()] and [save_curve()].
#' @examples
#' fit <- fit_curve(iris[1:4], root = iris$Species == "setosa")
#' fit
#' tapply(fit$position, iris$Species, median)
#' plot(fit, color = iris$Species)
#' @export
fit_curve <- function(x, weights = NULL, closed = NULL, df = NULL, penalty = NULL,
                      loss = "robust", starts = NULL, root = NULL, pin_start = NULL,
                      pin_end = NULL, standardize = FALSE, missing = "error", columns = NULL,
                      max_iter = 200, tol = 1e-5, seed = 0, threads = NULL, progress = NULL,
                      time = NULL, passes = NULL, lonlat = NULL) {
  time <- column_or_values(x, time, "time")
  passes <- column_or_values(x, passes, "passes")
  lonlat_in <- lonlat_finder(lonlat, standardize)
  x <- named_points(x, columns, weights, time, passes, lonlat_in = lonlat_in)
  columns <- column_names(x)
  options <- list(
    weights = as_weights(weights, nrow(x)),
    closed = unless_null(closed, as_flag, "closed"),
    df = unless_null(df, as_number, "df"),
    penalty = unless_null(penalty, as_number, "penalty"),
    loss = as_choice(loss, "loss", c("robust", "squared")),
    starts = as_starts(starts, columns),
    root = unless_null(root, as_rows, "root", x),
    pin_start = unless_null(pin_start, as_pin, "pin_start", x),
    pin_end = unless_null(pin_end, as_pin, "pin_end", x),
    standardize = as_flag(standardize, "standardize"),
    missing = as_missing(missing),
    max_iter = as_count(max_iter, "max_iter"),
    tol = as_number(tol, "tol"),
    seed = as_count(seed, "seed", most = 2^53),
    threads = as_threads(threads)
  )
  more <- c(as_timing(time, passes, x), list(lonlat = lonlat_in(columns)))
  options <- c(options, Filter(Negate(is.null), more))
  result <- with_progress(progress, columns, function(on_step) {
    core_fit(x, columns, options, on_step)
  })
  warn_of(result$warnings)
  new_fit(result, x, options)
}

as_starts <- function(starts, columns) {
  if (is.null(starts)) return(list())
  is_several <- is.character(starts) || (is.list(starts) && !is.object(starts))
  if (!is_several) starts <- list(starts)
  if (!length(starts)) refuse("starts must list at least one. NULL tries every automatic start.")
  lapply(starts, function(start) {
    if (is_string(start)) return(start)
    if (inherits(start, c("midline_curve", "midline_fit"))) start <- curve_vertices(start)
    if (inherits(start, "principal_curve")) start <- start$s[start$ord, , drop = FALSE]
    as_points(start, "a start", columns)
  })
}

as_pin <- function(pin, name, x) {
  pin <- matched_points(pin, name, ncol(x), column_names(x))
  if (nrow(pin) != 1) refuse(name, " must be one point, not ", nrow(pin), ".")
  as.vector(pin)
}

# Calls `run` with the function that is to see each step, or with NULL.
with_progress <- function(progress, columns, run) {
  if (is.null(progress) || isFALSE(progress)) return(run(NULL))
  if (isTRUE(progress)) {
    bar <- utils::txtProgressBar(style = 3, file = stderr())
    on.exit(close(bar))
    result <- run(function(step) utils::setTxtProgressBar(bar, step$fraction))
    utils::setTxtProgressBar(bar, 1)
    return(result)
  }
  if (!is.function(progress)) refuse("progress must be TRUE, FALSE or a function.")
  run(function(step) {
    step$curve <- new_curve(step$curve, columns)
    progress(step)
  })
}

new_fit <- function(result, x, options) {
  columns <- column_names(x)
  smoothness <- list(df = result$df, penalty = result$penalty, loss = options$loss)
  iterations <- length(result$trace) - 1L
  fit <- c(
    list(curve = new_curve(result$curve, columns, smoothness)),
    lapply(result$rows, stats::setNames, rownames(x)),
    verdict_fields(result$verdict),
    smoothness,
    result[c("criterion", "trace")],
    list(
      converged = result$stop == "converged",
      stop = result$stop,
      stop_reason = core_stop_reason(result$stop, iterations),
      iterations = iterations
    ),
    result[c("variance_explained", "start")],
    list(
      candidates = curve_frame(result$candidates, columns),
      warnings = result$warnings,
      findings = finding_frame(result$findings, columns),
      data = x,
      weights = options$weights,
      # Threads change no result, and a saved fit may be read on another machine.
      options = options[!names(options) %in% c("weights", "threads")]
    )
  )
  structure(fit, class = "midline_fit")
}

# A row for each of the core's candidates or refits.
curve_frame <- function(records, columns) {
  field <- function(name) lapply(records, `[[`, name)
  plain <- setdiff(names(records[[1]]), "curve")
  frame <- list2DF(lapply(stats::setNames(nm = plain), function(name) unlist(field(name))))
  frame$curve <- I(lapply(field("curve"), new_curve, columns))
  frame
}
