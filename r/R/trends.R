#' Find the features that change along a curve
#'
#' Smooths every feature against position, and tests it against a flat trend.
#'
#' The p-values of features that helped to fit the curve are too small, because the curve follows
#' their noise. To test features, fit the curve to others.
#'
#' @param position A value for each row, where `NA` leaves the row out. Or a result of
#'   [fit_curve()] or of its `predict()`, which is periodic if the curve is closed. Or a result of
#'   [lineages()] or of its `predict()`, or a matrix with a column for each lineage.
#' @param features A matrix, a data frame or a sparse matrix of the Matrix package, with a row for
#'   each position. A sparse matrix is never made dense, and a `dgCMatrix` is read in place.
#' @param weights How much each row belongs. Only their ratios matter, and 0 leaves a row out. They
#'   multiply the weights of a fit or of lineages.
#' @param df Flexibility, from 2 (a straight line) to 100. By default it grows with the rows, to 12.
#' @param period The length of a loop, round which positions wrap.
#' @param names The features' names, in place of their own.
#' @param transposed `features` has a row for each feature, as an assay of genes by cells has.
#' @inheritParams fit_curve
#' @return A list of class `midline_trends`. For lineages, a list of class `midline_trend_list` with
#'   one of these for each, named by its leaf.
#' \item{statistic}{The test's F ratio: about 1 for noise, and 0 for a constant feature.}
#' \item{p_value}{The chance of such a trend if the feature's values were shuffled among the rows.}
#' \item{q_value}{Benjamini and Hochberg's false discovery rate, over the features that vary.}
#' \item{log10_p}{The p-value's logarithm, which still ranks features where that underflows to 0.}
#' \item{effect}{The share of the feature's variance that its trend explains, from 0 to 1.}
#' \item{amplitude}{The trend's highest value less its lowest, in the feature's units.}
#' \item{peak}{The position of the highest value. `NA` for a constant feature.}
#' \item{names}{The features' names, or `NULL`.}
#' \item{grid, fitted}{Evenly spaced positions, and the trends there, with a column for each
#'   feature.}
#' \item{df, period, rows_used}{The degrees of freedom, the length of the loop or `NULL`, and how
#'   many rows have a position and a weight.}
#' \item{coefficients}{The splines that `predict()` evaluates.}
#' @seealso [top_features()] for tables and values, [plot_trend()] for pictures, and [sce_trends()].
#' @examples
#' set.seed(1)
#' time <- runif(200)
#' genes <- cbind(rising = rpois(200, 5 * time), flat = rpois(200, 2))
#' found <- trends(time, genes)
#' found
#' plot_trend(time, genes, found)
#' @export
trends <- function(position, features, weights = NULL, df = NULL, period = NULL, names = NULL,
                   transposed = FALSE, threads = NULL) {
  rows <- positions_of(position, weights, period)
  features <- features_of(features, as_flag(transposed, "transposed"), names)
  withCallingHandlers(
    fit_trends(rows, features, df, threads),
    midline_input_error = function(error) {
      if (transposed && !is.na(error$column)) {
        refuse(error$cause, row = error$column, column = error$row, columns = features$row_names)
      }
    }
  )
}

per_feature <- c("statistic", "p_value", "q_value", "log10_p", "effect", "amplitude", "peak")

fit_trends <- function(rows, features, df, threads) {
  check_feature_rows(features, rows$position)
  df <- unless_null(df, as_number, "df")
  threads <- as_threads(threads)
  along <- function(k) {
    weights <- if (!is.null(rows$weights)) rows$weights[, k]
    found <- core_trends(
      rows$position[, k], features$matrix, features$transposed, features$names, weights, df,
      rows$period, threads
    )
    new_trends(found, features$names, rows$period)
  }
  if (!rows$branched) return(along(1))
  labels <- lineage_labels(colnames(rows$position), ncol(rows$position))
  found <- lapply(seq_along(labels), function(k) naming_lineage(along(k), labels[k]))
  new_trend_list(found, labels)
}

lineage_labels <- function(names, count) {
  if (are_names(names)) names else as.character(seq_len(count))
}

# Says which lineage has too few rows, or bad weights.
naming_lineage <- function(code, label) {
  withCallingHandlers(code, midline_input_error = function(error) {
    if (error$code %in% c("too_few_rows", "bad_weight")) {
      refuse("on lineage ", quoted(label), ", ", error$cause, row = error$row)
    }
  })
}

new_trends <- function(found, names, period) {
  result <- c(
    lapply(found[per_feature], function(values) stats::setNames(nan_to_na(values), names)),
    list(names = names, period = period),
    found[c("grid", "df", "rows_used", "coefficients")]
  )
  class(result) <- "midline_trends"
  result$fitted <- predict(result, result$grid)
  result
}

new_trend_list <- function(found, labels) {
  structure(found, names = labels, class = "midline_trend_list")
}
