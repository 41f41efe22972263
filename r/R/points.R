# A matrix of doubles from a matrix or a data frame. If `x` has column names, those in `wanted` are
# taken, in that order. A matrix that needs no change is not copied.
as_points <- function(x, what, wanted = NULL) {
  if (inherits(x, c("SummarizedExperiment", "Seurat"))) {
    refuse(what, " is a ", class(x)[1], ". Use sce_pseudotime(), sce_lineages() or sce_trends().")
  }
  if (!is.matrix(x) && !is.data.frame(x)) {
    refuse(
      what, " must be a matrix or a data frame, not ", class(x)[1], ". Convert it with as.matrix()."
    )
  }
  if (is.data.frame(x)) x <- as.data.frame(x)
  if (!is.null(wanted)) x <- select_columns(x, what, wanted)
  if (is.data.frame(x)) x <- frame_matrix(x, what)
  if (!is.numeric(x) && !is.logical(x)) refuse(what, " must hold numbers, not ", typeof(x), ".")
  if (!is.double(x) || is.object(x)) x <- array(as.double(x), dim(x), dimnames(x))
  x
}

frame_matrix <- function(frame, what) {
  for (j in seq_along(frame)) {
    values <- frame[[j]]
    if (!is.numeric(values) && !is.logical(values)) {
      refuse(
        what, " must hold numbers, not ", class(values)[1], ". Convert the column or leave it out.",
        column = j, columns = names(frame)
      )
    }
    if (is.object(values) && !is.matrix(values)) frame[[j]] <- as.double(values)
  }
  as.matrix(frame)
}

select_columns <- function(x, what, wanted) {
  given <- colnames(x)
  # cbind(a, b + 1) names only some columns. They go in order, unless a name says otherwise.
  blank <- is.na(given) | given == ""
  in_order <- length(given) == length(wanted) && all(blank | given == wanted)
  if (all(blank) || in_order) return(x)
  absent <- setdiff(wanted, given)
  if (length(absent)) {
    refuse(
      what, " has no column ", first_few(quoted(absent)), ". It has ",
      describe_columns(ncol(x), given), ". Rename them, or unname() it to take them in order."
    )
  }
  repeated <- intersect(wanted, given[duplicated(given)])
  if (length(repeated)) refuse(what, " has more than one column named ", quoted(repeated[1]), ".")
  x[, match(wanted, given), drop = FALSE]
}

are_names <- function(names) {
  is.character(names) && !anyNA(names) && all(nzchar(names)) && !anyDuplicated(names)
}

# The column names, if they can tell every column from the others.
column_names <- function(x) if (are_names(colnames(x))) unname(colnames(x))

# The points to fit. `columns` picks from named columns, or names unnamed ones. By default they are
# all the columns that neither name the rows nor hold one of `...`, such as the weights. On the
# globe they are the longitude and the latitude alone.
named_points <- function(x, columns, ..., lonlat_in = lonlat_finder(FALSE, FALSE)) {
  if (is.null(columns)) return(coordinates_in(x, list(...), lonlat_in))
  if (!are_names(columns)) refuse("columns must be distinct names.")
  x <- as_points(x, "x", columns)
  if (ncol(x) != length(columns)) {
    refuse("columns has ", plural(length(columns), "name"), " for ", plural(ncol(x), "column"), ".")
  }
  if (!identical(colnames(x), columns)) colnames(x) <- columns
  x
}

coordinates_in <- function(x, besides, lonlat_in) {
  if (!(is.matrix(x) || is.data.frame(x)) || is.null(colnames(x))) return(as_points(x, "x"))
  taken <- vapply(seq_len(ncol(x)), function(j) {
    names_rows(x, j) || any(vapply(besides, holds, NA, x = x, j = j))
  }, NA)
  pair <- lonlat_in(colnames(x), by_name = TRUE)
  if (is.null(pair)) pair <- which(!taken)[lonlat_in(colnames(x)[!taken])]
  if (length(pair)) taken <- !seq_along(taken) %in% pair
  if (any(taken) && !all(taken)) {
    x <- (if (is.data.frame(x)) as.data.frame(x) else x)[, !taken, drop = FALSE]
  }
  x <- as_points(x, "x")
  core_refuse_row_counters(x, column_names(x))
  x
}

column_of <- function(x, j, rows = TRUE) if (is.data.frame(x)) x[[j]][rows] else x[rows, j]

names_rows <- function(x, j) {
  name <- colnames(x)[j]
  core_may_name_rows(name) && core_names_rows(name, label_values(column_of(x, j)))
}

# Whether the values are that column, perhaps converted to text or a factor.
holds <- function(x, j, values) {
  agree <- function(count) {
    rows <- round(seq(1, nrow(x), length.out = min(count, nrow(x))))
    identical(as.character(column_of(x, j, rows)), as.character(values[rows]))
  }
  is.atomic(values) && length(values) == nrow(x) && agree(10) && agree(1000)
}

# Points in the columns of a curve or a fit. A plain vector is one row, as x[1, ] gives.
matched_points <- function(x, what, count, columns) {
  if (is.numeric(x) && is.null(dim(x))) x <- if (count == 1) as.matrix(x) else t(x)
  x <- as_points(x, what, columns)
  if (ncol(x) != count) {
    refuse(
      what, " has ", describe_columns(ncol(x), column_names(x)),
      ", but the curve has ", describe_columns(count, columns), "."
    )
  }
  x
}

# The same names in another order show a mistake. Aligning them would be a guess.
check_order <- function(names, what, rows, of) {
  if (length(names) == length(rows) && !identical(names, rows) && setequal(names, rows)) {
    refuse(
      what, " and ", of, " have the same names in different orders. Put them in one order, or ",
      "unname() one to take them as they stand."
    )
  }
}

# A data frame's row names must be distinct, and a matrix's need not be.
frame_names <- function(x) if (!is.null(rownames(x))) make.unique(paste0(rownames(x)))
