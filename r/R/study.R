# The arguments that trends and comparisons share, checked and laid out as the glue reads them.

# `rows` comes from positions_of(), and `features` from features_of(). `tested` has rising numbers.
new_study <- function(rows, features, groups, covariates, samples, depth, fitted_to, df, threads,
                      tested = NULL) {
  check_feature_rows(features, rows$position)
  checked <- function(values, what) {
    check_order(names(values), what, features$row_names, "features")
    per_row_values(values, what, rows$position)
  }
  labelled <- function(values, what) if (!is.null(values)) as_labels(checked(values, what))
  columns <- covariate_columns(covariates)
  columns <- Map(checked, columns, sprintf("the covariate \"%s\"", names(columns)))
  groups <- labelled(groups, "groups")
  depth <- as_depth(depth, features, threads, checked)
  study <- list(
    position = rows$position, weights = rows$weights, period = rows$period, features = features,
    groups = unless_null(groups, codes_of),
    covariates = Map(as_covariate, names(columns), columns),
    samples = unless_null(labelled(samples, "samples"), codes_of),
    depth = depth,
    fitted_to = unless_null(fitted_to, as_fitted_to, features),
    tested = tested,
    tested_names = if (is.null(tested)) features$names else features$names[tested],
    adjusted_for = c(names(columns), c("depth", "samples")[lengths(list(depth, samples)) > 0]),
    df = unless_null(df, as_number, "df"),
    threads = as_threads(threads)
  )
  c(study, side_names(labelled_lineages(rows), groups))
}

as_depth <- function(depth, features, threads, checked) {
  if (is.null(depth) || isFALSE(depth)) return(NULL)
  if (!isTRUE(depth)) return(as_numbers(checked(depth, "depth"), "depth", features$rows, "row"))
  depth <- feature_depth(features, threads)
  if (is.null(depth)) {
    refuse(
      "depth cannot be read from these features, which are few or do not look like counts. Give ",
      "each row's total."
    )
  }
  depth
}

as_fitted_to <- function(fitted_to, features) {
  if (is_flag(fitted_to)) fitted_to <- rep(fitted_to, features$count)
  sort(unique(feature_numbers(fitted_to, features$names, features$count, "fitted_to")))
}

# The `labels` of the lineages or the groups in results, what messages have them `called`, and the
# lineages' `leaves` where those are known.
side_names <- function(rows, groups) {
  labels <- if (rows$branched) colnames(rows$position)
  leaves <- if (is.null(rows$numbered)) labels
  called <- sprintf(if (is.null(leaves)) "lineage %s" else "lineage to %s", labels)
  if (!is.null(groups)) {
    labels <- levels(groups)
    if (!length(labels)) refuse("groups has no label in any row.")
    called <- paste("group", quoted(labels))
  }
  list(labels = labels, called = called, leaves = leaves)
}
