#' Read trends
#'
#' Features are ranked by p-value and then by effect. For lineages or groups, a feature ranks by
#' its clearest trend on any of them.
#'
#' @param trends,object,x A result of [trends()]. `top_features()` also takes one of
#'   [compare_trends()].
#' @param count How many features, at most. `NULL` sets no limit.
#' @param fdr The greatest q-value.
#' @param position Any positions. They wrap round a loop, and beyond an open end a trend keeps its
#'   last value. By default the grid.
#' @param which,parm Features, as names, numbers or a mask. By default all.
#' @param level The confidence level of the bands.
#' @param sort Put the clearest trends first.
#' @param row.names Names for the rows.
#' @param optional,... Not used.
#' @return `top_features()` gives the names, or else the numbers, of the clearest trends.
#'
#'   `predict()` gives a matrix with a row for each position and a column for each feature, or for
#'   lineages or groups a list of them.
#'
#'   `confint()` gives the edges of the trends' bands, `lower` and `upper`, each with a row for each
#'   point of the grid; or a list of such pairs. They take the positions as known, and do not allow
#'   for what smoothing takes off a peak.
#'
#'   `as.data.frame()` has a row for each feature: `feature`, `statistic`, `p_value`, `q_value`,
#'   `log10_p`, `effect`, `amplitude` and `peak`. For lineages or groups it has such rows for each,
#'   after the column `lineage` or `group`.
#' @examples
#' found <- trends(mtcars$wt, mtcars[c("mpg", "hp", "qsec")])
#' top_features(found, fdr = 0.05)
#' predict(found, c(2, 4), "mpg")
#' head(confint(found, "mpg", level = 0.9)$lower)
#' as.data.frame(found, sort = TRUE)
#' @export
top_features <- function(trends, count = 10, fdr = 1) {
  each <- if (inherits(trends, "midline_comparison")) list(trends) else each_trends(trends)
  best <- ranked(each, count, fdr)
  if (is.null(each[[1]]$names)) best else each[[1]]$names[best]
}

#' @rdname top_features
#' @export
predict.midline_trends <- function(object, position = object$grid, which = NULL, ...) {
  refuse_extras(...)
  index <- chosen_features(which, object)
  values <- core_trends_at(
    min(object$grid), max(object$grid), !is.null(object$period),
    object$coefficients[, index, drop = FALSE], as_positions(position)
  )
  rownames(values) <- names(position)
  colnames(values) <- object$names[index]
  nan_to_na(values)
}

#' @rdname top_features
#' @export
predict.midline_trend_list <- function(object, ...) lapply(object, predict, ...)

#' @rdname top_features
#' @importFrom stats confint
#' @export
confint.midline_trends <- function(object, parm = NULL, level = 0.95, ...) {
  refuse_extras(...)
  if (is.null(object$standard_error)) {
    refuse("midline 0.1 stored no standard errors. Compute the trends again.")
  }
  index <- chosen_features(parm, object, "parm")
  errors <- core_band_factor(as_number(level, "level"), object$error_df)
  half <- errors * object$standard_error[, index, drop = FALSE]
  middle <- object$fitted[, index, drop = FALSE]
  list(lower = middle - half, upper = middle + half)
}

#' @rdname top_features
#' @export
confint.midline_trend_list <- function(object, parm = NULL, level = 0.95, ...) {
  lapply(object, confint, parm, level, ...)
}

#' @rdname top_features
#' @export
as.data.frame.midline_trends <- function(x, row.names = NULL, # nolint: object_name_linter.
                                         optional = FALSE, sort = FALSE, ...) {
  evidence_frame(x, trend_columns, sort, row.names)
}

#' @rdname top_features
#' @export
as.data.frame.midline_trend_list <- function(x, row.names = NULL, # nolint: object_name_linter.
                                             optional = FALSE, sort = FALSE, ...) {
  frames <- lapply(unname(x), as.data.frame, sort = sort)
  side <- factor(rep(names(x), vapply(frames, nrow, 0L)), names(x))
  frame <- cbind(side, do.call(rbind, frames))
  names(frame)[1] <- side_noun(x)
  row.names(frame) <- row.names
  frame
}

#' @rdname top_features
#' @export
print.midline_trends <- function(x, ...) {
  subject <- paste0(
    if (is.null(x$period)) "Trends" else "Periodic trends", " of ", describe_size(x),
    if (!is.null(x$leaf)) paste(" on the lineage to", x$leaf),
    if (!is.null(x$group)) paste(" in group", x$group), sprintf(", df %.3g", x$df)
  )
  print_evidence(x, subject, "change", c("effect", "amplitude", "peak", "q_value"))
}

#' @rdname top_features
#' @export
print.midline_trend_list <- function(x, ...) {
  for (k in seq_along(x)) {
    if (k > 1) writeLines("")
    if (is.null(c(x[[k]]$leaf, x[[k]]$group))) writeLines(paste("Lineage", quoted(names(x)[k])))
    print(x[[k]])
  }
  invisible(x)
}

#' @export
`[.midline_trend_list` <- function(x, i) {
  kept <- unclass(x)[i]
  if (anyNA(names(kept))) refuse("the ", side_noun(x), "s are ", listed(names(x)), ".")
  new_trend_list(kept, names(kept))
}

# A plain list of the trends on each lineage or group, or on the one curve.
each_trends <- function(trends) {
  if (inherits(trends, "midline_trends")) return(list(trends))
  if (!inherits(trends, "midline_trend_list") || !length(trends)) {
    refuse("trends must be a result of trends(), not ", class(trends)[1], ".")
  }
  unclass(trends)
}

are_grouped <- function(each) length(each) > 0 && !is.null(each[[1]]$group)

side_noun <- function(each) if (are_grouped(each)) "group" else "lineage"
