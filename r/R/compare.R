#' Find the features that differ between lineages or groups
#'
#' Tests every feature against one trend that all sides share, and says which side is higher. The
#' sides are lineages, or groups of rows along one curve, such as two genotypes.
#'
#' @inheritParams trends
#' @inheritParams top_features
#' @param position A result of [lineages()] or of its `predict()`, or a matrix with a column for
#'   each lineage. With `groups`, one curve in any form that [trends()] takes, or one `lineage`.
#' @param where `"all"` compares lineages at equal positions, from their fork to the end of the
#'   shorter. `"fork"` takes the first third of that. `"end"` compares their tips, however far along
#'   those lie.
#' @param lineage Only these lineages, in this order, each by its number or by its leaf's label.
#' @param x A result of `compare_trends()`.
#' @param sort Put the clearest differences first.
#' @return A list of class `midline_comparison`. It has `statistic`, `p_value`, `q_value`,
#'   `log10_p`, `names`, `rows_used`, `adjusted_for`, `cross_fitted` and `ranks_only` as in
#'   [trends()], and:
#' \item{sides}{The lineages, by their leaves, or the groups.}
#' \item{effect}{The first side less the second, on average over the stretch compared, in the
#'   feature's units. Among more sides it is between the highest and the lowest, and is positive if
#'   the highest comes first. Trends that cross may differ with an effect of 0.}
#' \item{higher, lower}{Factors of the sides that are highest and lowest on average. `NA` for a
#'   constant feature.}
#' \item{levels}{How far each side lies above the mean of them all, with a row for each feature.}
#' \item{where}{The stretch that was compared.}
#'
#' `as.data.frame()` has a row for each feature, and [top_features()] names the clearest.
#' @seealso [sce_compare()].
#' @examples
#' set.seed(1)
#' time <- runif(300)
#' genotype <- sample(c("mutant", "wild"), 300, replace = TRUE)
#' wild <- genotype == "wild"
#' genes <- cbind(lost = rpois(300, 1 + 5 * time * wild), kept = rpois(300, 5 * time))
#' found <- compare_trends(time, genes, groups = genotype, fitted_to = FALSE)
#' found
#' as.data.frame(found)
#' @export
compare_trends <- function(position, features, where = "all", groups = NULL, lineage = NULL,
                           covariates = NULL, samples = NULL, depth = NULL, fitted_to = NULL,
                           weights = NULL, df = NULL, period = NULL, names = NULL,
                           transposed = FALSE, threads = NULL) {
  rows <- only_lineages(positions_of(position, weights, period), lineage)
  features <- features_of(features, as_flag(transposed, "transposed"), names)
  study <- new_study(rows, features, groups, covariates, samples, depth, fitted_to, df, threads)
  as_laid_out(comparison_of(study, where), features)
}

stretch_words <- c(all = "", fork = " after the fork", end = " at their ends")

comparison_of <- function(study, where) {
  where <- as_choice(where, "where", names(stretch_words))
  found <- core_compare(study, study$features$names, where)
  numbered <- is.null(study$groups) && is.null(study$leaves)
  sides <- if (numbered) study$called else study$labels
  found[c("higher", "lower")] <- lapply(found[c("higher", "lower")], coded, sides)
  about <- list(sides = sides, where = where, adjusted_for = study$adjusted_for)
  new_comparison(c(found, about), study$tested_names)
}

# What a comparison has apart from its features.
compared_fields <- c("sides", "where", "rows_used")

new_comparison <- function(found, names) {
  dimnames(found$levels) <- list(names, found$sides)
  new_evidence(found, names, comparison_columns, c("levels", compared_fields), "midline_comparison")
}

#' @rdname compare_trends
#' @export
as.data.frame.midline_comparison <- function(x, row.names = NULL, # nolint: object_name_linter.
                                             optional = FALSE, sort = FALSE, ...) {
  evidence_frame(x, comparison_columns, sort, row.names)
}

#' @rdname compare_trends
#' @export
print.midline_comparison <- function(x, ...) {
  sides <- paste(x$sides, collapse = " against ")
  subject <- paste0(sides, stretch_words[[x$where]], ", in ", describe_size(x))
  print_evidence(x, subject, "differ", c("effect", "higher", "q_value"))
}
