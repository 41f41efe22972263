#' Find the features that change along a curve
#'
#' Smooths every feature against position, and tests it against a flat trend.
#'
#' A curve follows the noise of the features that it was fitted to. Name those in `fitted_to`, and
#' each fold of them is tested along the positions that the others give. Without it, the result
#' says that the p-values of any such features only rank them.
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
#' @param covariates What else the features may follow, such as batch: a vector or a factor, or
#'   several in a matrix, a data frame or a list. Numbers have a slope, and labels a level each.
#'   A few distinct whole numbers are taken as labels.
#' @param samples The donor or replicate of each row. These are then the units of evidence.
#' @param groups A label for each row on one curve, such as its genotype. A row that has none is
#'   left out. They are taken in the order of a factor's levels, and otherwise sorted.
#' @param depth Each row's total count or size factor, which features may follow in any smooth way.
#'   `TRUE` reads it from the features.
#' @param fitted_to The features from which the positions were computed, as through a PCA: names,
#'   numbers, a mask, `TRUE` for all or `FALSE` for none. They are cross-fitted.
#' @inheritParams fit_curve
#' @return A list of class `midline_trends`. For lineages or groups, a list of class
#'   `midline_trend_list` with one of these for each, named by its leaf or its label.
#' \item{statistic}{The test's F ratio: about 1 for noise, and 0 for a constant feature.}
#' \item{p_value}{The chance of such a change where there is none.}
#' \item{q_value}{Benjamini and Hochberg's false discovery rate, over the features that vary.}
#' \item{log10_p}{The p-value's logarithm, which still ranks features where that underflows to 0.}
#' \item{effect}{The share of the feature's variance that its trend explains, from 0 to 1. With
#'   covariates, it is the share of what they leave.}
#' \item{amplitude}{The trend's highest value less its lowest, in the feature's units.}
#' \item{peak}{The position of the highest value. `NA` for a constant feature.}
#' \item{names}{The features' names, or `NULL`.}
#' \item{grid, fitted}{Evenly spaced positions, and the trends there, with a column for each
#'   feature. They are at the mean of any covariates.}
#' \item{standard_error, error_df}{The standard errors of `fitted`, and their degrees of freedom.
#'   With samples, they allow for how samples differ.}
#' \item{adjusted_for}{The covariates' names, with `"depth"` and `"samples"` if those were given.}
#' \item{cross_fitted}{How many features were tested along positions that others gave.}
#' \item{ranks_only}{The features may have made the positions, and that could not be allowed for.
#'   The p-values of any that did are too small, and serve only to rank them.}
#' \item{leaf, group}{The label of the lineage's leaf and that of the group, or `NULL`.}
#' \item{df, period, rows_used}{The degrees of freedom, the length of the loop or `NULL`, and how
#'   many rows have a position and a weight.}
#' \item{coefficients}{The splines that `predict()` evaluates.}
#' @seealso [top_features()] for tables, values and bands, [plot_trend()] for pictures,
#'   [compare_trends()] and [sce_trends()].
#' @examples
#' set.seed(1)
#' time <- runif(200)
#' genes <- cbind(rising = rpois(200, 5 * time), flat = rpois(200, 2))
#' batch <- sample(c("a", "b"), 200, replace = TRUE)
#' found <- trends(time, genes, covariates = list(batch = batch), fitted_to = FALSE)
#' found
#' plot_trend(time, genes, found)
#' @export
trends <- function(position, features, weights = NULL, df = NULL, period = NULL, names = NULL,
                   transposed = FALSE, threads = NULL, covariates = NULL, samples = NULL,
                   groups = NULL, depth = NULL, fitted_to = NULL) {
  rows <- positions_of(position, weights, period)
  features <- features_of(features, as_flag(transposed, "transposed"), names)
  study <- new_study(rows, features, groups, covariates, samples, depth, fitted_to, df, threads)
  as_laid_out(trends_of(study), features)
}

trends_of <- function(study) {
  grouped <- !is.null(study$groups)
  each <- core_trends(study, study$features$names)
  each <- lapply(seq_along(each), function(k) {
    about <- list(
      period = study$period, leaf = study$leaves[if (grouped) 1 else k],
      group = if (grouped) study$labels[k], adjusted_for = study$adjusted_for
    )
    new_trends(c(each[[k]], about), study$tested_names)
  })
  if (is.null(study$labels)) each[[1]] else new_trend_list(each, study$labels)
}

# What the trends of one lineage or group have apart from their features.
domain_fields <- c("grid", "df", "error_df", "period", "rows_used", "leaf", "group")

new_trends <- function(found, names) {
  rest <- c(domain_fields, "coefficients", "standard_error")
  result <- new_evidence(found, names, trend_columns, rest, "midline_trends")
  if (!is.null(result$standard_error)) colnames(result$standard_error) <- names
  result$fitted <- predict(result, result$grid)
  result
}

new_trend_list <- function(found, labels) {
  structure(found, names = labels, class = "midline_trend_list")
}
