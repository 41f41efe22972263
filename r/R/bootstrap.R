#' The uncertainty of a fit
#'
#' `bootstrap()` fits the curve again many times, with the rows reweighted at random. `interval()`
#' then bounds each row's position, and `band()` gives a tube round the curve.
#'
#' Each replicate's positions are aligned to the fit's by an affine map (by phase, on a loop), so
#' that wandering ends do not swamp the intervals. An interval is for the point of the curve that is
#' nearest to the row as measured. It leaves out the noise that moved the row along the curve.
#'
#' For lineages, each plausible tree gets its share of the replicates, so rows that those trees
#' order differently get wide intervals. Lineages have no band.
#'
#' @inheritParams diagnose
#' @param replicates The number of refits, from 2 to 10,000.
#' @param seed The fit's by default. R's random numbers are not used.
#' @param object A result of `bootstrap()`.
#' @param level The confidence, between 0 and 1.
#' @param newdata Other rows to bound, as in [predict.midline_fit()]. By default, the fitted rows.
#' @param missing As in [fit_curve()]. The fit's by default.
#' @param time,passes Those of `newdata`, as in [predict.midline_fit()].
#' @param lineage For lineages, the one whose positions are bounded, by its number or by its leaf's
#'   label as text. By default the mean position is.
#' @param ... Not used.
#' @return `bootstrap()` gives a list of class `midline_bootstrap`: the `fit`, its `replicates`, and
#'   the `centre` that they scatter about. Each of those has a `curve`, whose positions are brought
#'   to the fit's scale as `offset + slope * position`. For lineages the class is
#'   `midline_tree_bootstrap`, and each has a `tree` in place of the curve.
#'
#'   `interval()` gives a matrix of `lower` and `upper`, with `NA` where the position is. On a loop
#'   the bounds lie either side of the position, so they may pass 0 or the length.
#'
#'   `band()` gives a data frame of `position`, `radius` (in the units of a distance) and the matrix
#'   `points` of the curve there. The confidence holds at each position, not at all of them at once.
#' @seealso [plot.midline_bootstrap()]
#' @examples
#' fit <- fit_curve(iris[1:4])
#' refits <- bootstrap(iris[1:4], fit, replicates = 50)
#' head(interval(refits, level = 0.8))
#' range(band(refits)$radius)
#' @export
bootstrap <- function(x, fit = x, replicates = 200, seed = NULL, threads = NULL) {
  check_fitted(x, fit)
  options <- options_of(fit, threads)
  if (!is.null(seed)) options$seed <- as_count(seed, "seed", most = 2^53)
  replicates <- as_count(replicates, "replicates")
  if (inherits(fit, "midline_lineages")) return(bootstrap_lineages(fit, options, replicates))
  columns <- fit$curve$columns
  result <- core_bootstrap(fit$data, columns, fit, options, replicates)
  with_curve <- function(replicate) {
    replicate$curve <- new_curve(replicate$curve, columns)
    replicate
  }
  structure(
    list(
      fit = fit,
      replicates = lapply(result$replicates, with_curve),
      centre = with_curve(result$centre)
    ),
    class = "midline_bootstrap"
  )
}

#' @rdname bootstrap
#' @export
interval <- function(object, level = 0.9, newdata = NULL, missing = NULL, threads = NULL,
                     lineage = NULL, time = NULL, passes = NULL) {
  branched <- inherits(object, "midline_tree_bootstrap")
  fit <- (if (branched) object else as_bootstrap(object))$fit
  if (!branched && !is.null(lineage)) refuse("lineage chooses among lineages, and this is a curve.")
  curve <- leading_curve(fit)
  x <- points_for(curve, if (is.null(newdata)) fit$data else newdata, "newdata")
  level <- as_number(level, "level")
  missing <- as_missing(if (is.null(missing)) fit$options$missing else missing)
  bounds <- if (branched) {
    nan_to_na(core_tree_interval(
      indexed_bootstrap(object), x, names_for(curve, x), level,
      unless_null(lineage, one_lineage, fit$tree, "lineage"), missing, as_threads(threads)
    ))
  } else {
    timing <- if (is.null(newdata)) timing_of(fit) else timing_in(newdata, time, passes, x)
    core_interval(object, x, names_for(curve, x), timing, level, missing, as_threads(threads))
  }
  dimnames(bounds) <- list(rownames(x), c("lower", "upper"))
  bounds
}

#' @rdname bootstrap
#' @export
band <- function(object, level = 0.9) {
  tube <- core_band(as_bootstrap(object), as_number(level, "level"))
  frame <- list2DF(tube[c("position", "radius")])
  colnames(tube$points) <- object$fit$curve$columns
  frame$points <- tube$points
  frame
}

#' @rdname bootstrap
#' @export
print.midline_bootstrap <- function(x, ...) {
  radius <- band(x)$radius
  writeLines(c(
    paste(
      "Bootstrap:", plural(length(x$replicates), "replicate"),
      "of a fit to", plural(length(x$fit$position), "row")
    ),
    sprintf("  curve       %s", describe_extent(x$fit$curve)),
    sprintf("  90%% band    median radius %.3g, at most %.3g", stats::median(radius), max(radius))
  ))
  invisible(x)
}

as_bootstrap <- function(object) {
  if (inherits(object, "midline_tree_bootstrap")) refuse("lineages have no band. Use interval().")
  if (!inherits(object, "midline_bootstrap")) {
    refuse("object must be a result of bootstrap(), not ", class(object)[1], ".")
  }
  object
}
