# Users' features, dense or sparse, as the core reads them.

# `matrix` is a matrix of doubles, a dgCMatrix or a dgRMatrix. Those are not copied.
features_of <- function(x, transposed, names = NULL) {
  if (is.atomic(x) && !is.null(x) && is.null(dim(x))) x <- if (transposed) t(x) else as.matrix(x)
  x <- feature_matrix(x)
  side <- if (transposed) 2:1 else 1:2
  count <- dim(x)[side[2]]
  if (is.null(names)) {
    names <- dimnames(x)[[side[2]]]
  } else if (!is.character(names) || length(names) != count) {
    refuse("names must be text, one for each of ", plural(count, "feature"), ".")
  }
  list(
    matrix = x, transposed = transposed, names = unname(names), count = count,
    rows = dim(x)[side[1]], row_names = dimnames(x)[[side[1]]]
  )
}

feature_matrix <- function(x) {
  # A delayed array may be larger than memory when it is dense. This reads it a block at a time.
  if (inherits(x, "DelayedArray")) x <- methods::as(x, "sparseMatrix")
  if (!isS4(x) || !inherits(x, "Matrix")) return(as_points(x, "features"))
  if (!inherits(x, "sparseMatrix")) return(as_points(as.matrix(x), "features"))
  if (inherits(x, c("dgCMatrix", "dgRMatrix"))) return(x)
  Reduce(methods::as, c("CsparseMatrix", "generalMatrix", "dMatrix"), x)
}

check_feature_rows <- function(features, position) {
  rows <- nrow(position)
  if (features$rows != rows) {
    side <- if (features$transposed) "column" else "row"
    way_out <- paste("Pass transposed =", !features$transposed)
    refuse(
      "features has ", plural(features$rows, side), " for ", plural(rows, "position"), ". ",
      if (features$count == rows) way_out else paste("Give a", side, "for each"), "."
    )
  }
  check_order(rownames(position), "position", features$row_names, "features")
}

# NULL if the features are few, or do not look like counts.
feature_depth <- function(features, threads) {
  depth <- core_depth_of(features$matrix, features$transposed, as_threads(threads))
  if (length(depth)) depth
}

# Gives the place of a bad value as it is in the user's matrix.
as_laid_out <- function(code, features) {
  withCallingHandlers(code, midline_input_error = function(error) {
    if (features$transposed && !is.na(error$column)) {
      refuse(error$cause, row = error$column, column = error$row, columns = features$row_names)
    }
  })
}

feature_values <- function(features, index) {
  if (features$transposed) features$matrix[index, ] else features$matrix[, index]
}

# Features given by name, by number or by a mask, as numbers. Names may repeat, as gene symbols do.
feature_numbers <- function(which, names, count, what = "which") {
  if (is.factor(which)) which <- as.character(which)
  if (is.character(which)) return(named_features(which, names, what))
  if (is.logical(which) && length(which) == count) return(unname(which(which)))
  if (!is.numeric(which) || !all(which %in% seq_len(count))) {
    refuse(what, " must be names, numbers from 1 to ", count, ", or a mask of that length.")
  }
  as.integer(which)
}

named_features <- function(which, names, what) {
  absent <- setdiff(which, names)
  if (length(absent)) {
    refuse(
      what, " names ", first_few(quoted(absent)), ", but the features ",
      if (is.null(names)) "have no names" else paste("are", first_few(quoted(names))), "."
    )
  }
  repeated <- intersect(which, names[duplicated(names)])
  if (length(repeated)) {
    refuse("several features are named ", quoted(repeated[1]), ". Give ", what, " as numbers.")
  }
  match(which, names)
}
