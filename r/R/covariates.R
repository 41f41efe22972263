# Users' covariates, samples and groups, as the numbers that the core takes.

# `position` has a row for each value, and perhaps their names.
per_row_values <- function(values, what, position) {
  if (inherits(values, "Rle")) values <- S4Vectors::decode(values)
  if (!is.atomic(values) || length(values) != nrow(position)) {
    refuse(
      what, " must be a vector with a value for each of ", plural(nrow(position), "row"),
      ". It is ", class(values)[1], ", with ", plural(length(values), "value"), "."
    )
  }
  check_order(names(values), what, rownames(position), "position")
  if (is.matrix(values)) c(values) else values
}

# A factor of the labels in use: in the order of their levels, or sorted alike in every locale.
as_labels <- function(values) {
  if (!is.numeric(values) && !is.factor(values)) values <- label_text(values)
  found <- sort(unique(values), method = "radix")
  text <- label_text(found)
  known <- !is.na(text) & nzchar(text)
  coded(match(values, found[known]) - 1L, text[known])
}

# The core counts labels from 0, and -1 is none.
codes_of <- function(labels) replace(as.integer(labels) - 1L, is.na(labels), -1L)

coded <- function(codes, labels) {
  structure(match(codes, seq_along(labels) - 1L), levels = labels, class = "factor")
}

# A named list, from one column or from a matrix, a data frame or a list of them.
covariate_columns <- function(covariates) {
  if (inherits(covariates, "DataFrame")) covariates <- as.data.frame(covariates, optional = TRUE)
  columns <- if (is.matrix(covariates) || is.data.frame(covariates)) {
    table_columns(covariates)
  } else if (is.list(covariates) || is.null(covariates)) {
    as.list(covariates)
  } else {
    list(covariates)
  }
  given <- if (is.null(names(columns))) character(length(columns)) else names(columns)
  names(columns) <- ifelse(is.na(given) | given == "", paste("covariate", seq_along(given)), given)
  if (anyDuplicated(names(columns))) refuse("covariates have the same name twice.")
  columns
}

# Each keeps the rows' names, unless those only count a data frame's rows.
table_columns <- function(table) {
  rows <- if (is.matrix(table) || is.character(attr(table, "row.names"))) rownames(table)
  columns <- lapply(seq_len(ncol(table)), function(j) stats::setNames(column_of(table, j), rows))
  stats::setNames(columns, colnames(table))
}

# A factor holds labels, whatever they look like.
as_covariate <- function(name, values) {
  if (is.numeric(values)) return(list(name = name, numbers = as.double(values)))
  list(name = name, labels = codes_of(as_labels(values)))
}
