# What trends and comparisons share: a test of each feature.

evidence_columns <- c("statistic", "p_value", "q_value", "log10_p", "effect")
trend_columns <- c(evidence_columns, "amplitude", "peak")
comparison_columns <- c(evidence_columns, "higher", "lower")

# So many are likely to be genes.
many_features <- 100

# What was allowed for. These are the values for what midline 0.1 stored.
unadjusted <- list(adjusted_for = character(), cross_fitted = 0L, ranks_only = TRUE)

# `columns` are the fields of `found` with a value for each feature, and `rest` its others.
new_evidence <- function(found, names, columns, rest, class) {
  found <- with_defaults(found, unadjusted)
  table <- lapply(found[columns], function(values) {
    stats::setNames(if (is.double(values)) nan_to_na(values) else values, names)
  })
  others <- lapply(stats::setNames(nm = c(rest, names(unadjusted))), function(name) found[[name]])
  structure(c(table, list(names = names), others), class = class)
}

# NULL chooses all.
chosen_features <- function(which, found, what = "which") {
  count <- length(found$p_value)
  if (is.null(which)) seq_len(count) else feature_numbers(which, found$names, count, what)
}

feature_labels <- function(found, index) {
  if (is.null(found$names)) paste("feature", index) else found$names[index]
}

ranked <- function(each, count, fdr) {
  values <- function(field) lapply(each, function(found) unname(found[[field]]))
  index <- order(Reduce(pmin, values("log10_p")), -Reduce(pmax, lapply(values("effect"), abs)))
  index <- index[Reduce(pmin, values("q_value"))[index] <= as_number(fdr, "fdr")]
  if (is.null(count)) index else utils::head(index, as_count(count, "count"))
}

evidence_frame <- function(found, columns, sort, row_names = NULL) {
  feature <- if (is.null(found$names)) seq_along(found$p_value) else found$names
  frame <- list2DF(c(list(feature = feature), lapply(found[columns], unname)))
  if (as_flag(sort, "sort")) frame <- frame[ranked(list(found), NULL, 1), ]
  row.names(frame) <- row_names
  frame
}

describe_size <- function(found) {
  paste(plural(length(found$p_value), "feature"), "over", plural(found$rows_used, "row"))
}

print_evidence <- function(found, subject, verb, shown) {
  count <- format(sum(found$q_value <= 0.05), big.mark = ",")
  writeLines(paste0(subject, ": ", count, " ", verb, " at a false discovery rate of 5%"))
  print(utils::head(evidence_frame(found, shown, TRUE), 5), digits = 3, row.names = FALSE)
  writeLines(evidence_notes(with_defaults(found, unadjusted)))
  invisible(found)
}

evidence_notes <- function(found) {
  sprintf("%s.", c(
    if (length(found$adjusted_for)) paste("Adjusted for", toString(found$adjusted_for)),
    if (found$cross_fitted) {
      crossed <- plural(found$cross_fitted, "feature")
      paste(crossed, "helped to place the rows, so the tests are cross-fitted")
    },
    if (!"depth" %in% found$adjusted_for && length(found$p_value) >= many_features) {
      "Not adjusted for sequencing depth: for counts, see depth"
    },
    if (found$ranks_only) {
      "If these features helped to place the rows, their p-values only rank them: see fitted_to"
    }
  ))
}
