#' Read trends
#'
#' Features are ranked by p-value and then by effect. For lineages, a feature ranks by its clearest
#' trend on any of them.
#'
#' @param trends,object,x A result of [trends()].
#' @param count How many features, at most. `NULL` sets no limit.
#' @param fdr The greatest q-value.
#' @param position Any positions. They wrap round a loop, and beyond an open end a trend keeps its
#'   last value. By default the grid.
#' @param which Features, as names, numbers or a mask. By default all.
#' @param sort Put the clearest trends first.
#' @param row.names Names for the rows.
#' @param optional,... Not used.
#' @return `top_features()` gives the names, or else the numbers, of the clearest trends.
#'
#'   `predict()` gives a matrix with a row for each position and a column for each feature, or for
#'   lineages a list of them.
#'
#'   `as.data.frame()` has a row for each feature: `feature`, `statistic`, `p_value`, `q_value`,
#'   `log10_p`, `effect`, `amplitude` and `peak`. For lineages it has such rows for each, after the
#'   column `lineage`.
#' @examples
#' found <- trends(mtcars$wt, mtcars[c("mpg", "hp", "qsec")])
#' top_features(found, fdr = 0.05)
#' predict(found, c(2, 4), "mpg")
#' as.data.frame(found, sort = TRUE)
#' @export
top_features <- function(trends, count = 10, fdr = 1) {
  each <- each_trends(trends)
  best <- ranked(each, count, fdr)
  if (is.null(each[[1]]$names)) best else each[[1]]$names[best]
}

#' @rdname top_features
#' @export
predict.midline_trends <- function(object, position = object$grid, which = NULL, ...) {
  refuse_extras(...)
  index <- if (is.null(which)) seq_along(object$peak) else chosen_features(which, object)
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
#' @export
as.data.frame.midline_trends <- function(x, row.names = NULL, # nolint: object_name_linter.
                                         optional = FALSE, sort = FALSE, ...) {
  feature <- if (is.null(x$names)) seq_along(x$peak) else x$names
  frame <- list2DF(c(list(feature = feature), lapply(x[per_feature], unname)))
  if (as_flag(sort, "sort")) frame <- frame[ranked(list(x), NULL, 1), ]
  row.names(frame) <- row.names
  frame
}

#' @rdname top_features
#' @export
as.data.frame.midline_trend_list <- function(x, row.names = NULL, # nolint: object_name_linter.
                                             optional = FALSE, sort = FALSE, ...) {
  frames <- lapply(unname(x), as.data.frame, sort = sort)
  lineage <- factor(rep(names(x), vapply(frames, nrow, 0L)), names(x))
  frame <- cbind(lineage, do.call(rbind, frames))
  row.names(frame) <- row.names
  frame
}

#' @rdname top_features
#' @export
print.midline_trends <- function(x, ...) {
  writeLines(sprintf(
    "%s of %s over %s, df %.3g: %s change at a false discovery rate of 5%%",
    if (is.null(x$period)) "Trends" else "Periodic trends", plural(length(x$peak), "feature"),
    plural(x$rows_used, "row"), x$df, format(sum(x$q_value <= 0.05), big.mark = ",")
  ))
  best <- utils::head(as.data.frame(x, sort = TRUE), 5)
  print(best[c("feature", "effect", "amplitude", "peak", "q_value")], digits = 3, row.names = FALSE)
  invisible(x)
}

#' @rdname top_features
#' @export
print.midline_trend_list <- function(x, ...) {
  for (k in seq_along(x)) {
    writeLines(c(if (k > 1) "", paste("Lineage", quoted(names(x)[k]))))
    print(x[[k]])
  }
  invisible(x)
}

#' @export
`[.midline_trend_list` <- function(x, i) {
  kept <- unclass(x)[i]
  if (anyNA(names(kept))) refuse("the lineages are ", listed(names(x)), ".")
  new_trend_list(kept, names(kept))
}

# A plain list of the trends on each lineage, or on the one curve.
each_trends <- function(trends) {
  if (inherits(trends, "midline_trends")) return(list(trends))
  if (!inherits(trends, "midline_trend_list") || !length(trends)) {
    refuse("trends must be a result of trends(), not ", class(trends)[1], ".")
  }
  unclass(trends)
}

chosen_features <- function(which, found) feature_numbers(which, found$names, length(found$peak))

ranked <- function(each, count, fdr) {
  best <- function(field, of) unname(Reduce(of, lapply(each, `[[`, field)))
  index <- order(best("log10_p", pmin), -best("effect", pmax))
  index <- index[best("q_value", pmin)[index] <= as_number(fdr, "fdr")]
  if (is.null(count)) index else utils::head(index, as_count(count, "count"))
}
