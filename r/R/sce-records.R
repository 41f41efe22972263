# How a result is laid out in a SingleCellExperiment, and what a new one makes stale.
#
# A result under `key` has its values for cells and genes in columns whose names begin with the key,
# so that they follow any subsetting. `metadata(sce)[[key]]` has the rest, and lists those names.

default_keys <- c(curve = "midline", tree = "midline_lineages")
makers <- c(
  curve = "sce_pseudotime()", tree = "sce_lineages()", trends = "sce_trends()",
  diagnosis = "sce_diagnose()"
)

# The last is Bioconductor's place for what follows the genes and is not for the user's eye.
tables <- c("colData", "rowData", "int_elementMetadata")

sce_table <- function(sce, table) {
  switch(table,
    colData = SummarizedExperiment::colData(sce),
    rowData = SummarizedExperiment::rowData(sce),
    int_elementMetadata = SingleCellExperiment::int_elementMetadata(sce)
  )
}

`sce_table<-` <- function(sce, table, value) {
  switch(table,
    colData = SummarizedExperiment::`colData<-`(sce, value = value),
    rowData = SummarizedExperiment::`rowData<-`(sce, value = value),
    int_elementMetadata = SingleCellExperiment::`int_elementMetadata<-`(sce, value = value)
  )
}

is_sce <- function(x) isS4(x) && inherits(x, "SingleCellExperiment")

check_sce <- function(sce) {
  if (!is_sce(sce)) {
    refuse(
      "sce must be a SingleCellExperiment, not ", class(sce)[1], ". For a matrix or a data frame, ",
      "use fit_curve(), lineages() or trends()."
    )
  }
}

# midline's part of the metadata. After cbind(), a key may be there more than once.
records <- function(sce, kinds = names(makers)) {
  is_ours <- function(entry) is.list(entry) && isTRUE(entry[["kind"]] %in% file_format(kinds))
  Filter(is_ours, S4Vectors::metadata(sce))
}

kind_of <- function(entry) sub("^midline-", "", entry$kind)

written <- function(entries, table) unlist(lapply(entries, function(entry) entry$wrote[[table]]))

# Refuses a key under which something else would be lost.
check_key <- function(sce, key, kind) {
  check_sce(sce)
  if (!is_string(key) || !nzchar(key)) refuse("key_added must be a name.")
  replaceable <- records(sce, if (kind %in% names(default_keys)) names(default_keys) else kind)
  if (sum(names(S4Vectors::metadata(sce)) %in% key) > sum(names(replaceable) == key)) {
    refuse("the metadata's ", quoted(key), " holds something else. Choose another key_added.")
  }
}

# `values` has for each table its columns, by what follows the key in their names. `source` is the
# key of the fit, or the column, that the result was computed from.
store_record <- function(sce, key, kind, facts, values, source = NULL) {
  stored <- records(sce)
  sources <- c(key, written(stored[names(stored) == key], "colData"))
  stale <- stored[names(stored) == key | vapply(stored, function(e) any(e$source %in% sources), NA)]
  wrote <- lapply(values, function(columns) paste0(key, "_", names(columns)))
  for (table in tables) {
    frame <- sce_table(sce, table)
    frame <- frame[, !names(frame) %in% written(stale, table), drop = FALSE]
    taken <- intersect(wrote[[table]], names(frame))
    if (length(taken)) {
      refuse(table, " already has ", listed(taken), ". Remove that, or choose another key_added.")
    }
    for (k in seq_along(wrote[[table]])) frame[[wrote[[table]][k]]] <- bare(values[[table]][[k]])
    sce_table(sce, table) <- frame
  }
  metadata <- S4Vectors::metadata(sce)
  metadata[names(metadata) %in% names(stale)] <- NULL
  metadata[[key]] <- c(list(kind = file_format(kind), source = source), facts)
  metadata[[key]]$wrote <- wrote
  S4Vectors::`metadata<-`(sce, value = metadata)
}

# Names within a column would not follow a renaming of the cells or the genes.
bare <- function(values) if (is.matrix(values)) `rownames<-`(values, NULL) else unname(values)

# The entry of a stored result. Without a key, it must be clear which is meant.
find_record <- function(sce, key, kinds) {
  check_sce(sce)
  stored <- records(sce, kinds)
  keys <- unique(names(stored))
  what <- paste(kinds, collapse = " or ")
  if (!length(keys)) {
    refuse("no result is stored. Run ", paste(makers[kinds], collapse = " or "), " first.")
  }
  if (is.null(key)) {
    alike <- length(unique(lapply(stored, kind_of))) == 1
    key <- if (alike && any(keys %in% default_keys)) intersect(keys, default_keys) else keys
    if (length(key) > 1) refuse("several results are stored. Set key to one of ", listed(key), ".")
  }
  if (!is_string(key) || !key %in% keys) {
    refuse("key must name the stored ", what, ": one of ", listed(keys), ".")
  }
  merged_record(stored[names(stored) == key], key)
}

# cbind() keeps the metadata of every part, and positions on different fits must not be mixed.
merged_record <- function(entries, key) {
  defining <- function(entry) entry[intersect(c("curve", "tree", "domains"), names(entry))]
  if (length(unique(lapply(entries, defining))) > 1) {
    refuse(
      "objects with different results under ", quoted(key), " were combined. Compute it again."
    )
  }
  entry <- entries[[1]]
  entry$key <- key
  entry
}

# One of the columns of a stored result, with the names of the cells or the genes.
stored_values <- function(sce, entry, table, name) {
  column <- paste0(entry$key, "_", name)
  values <- sce_table(sce, table)[[column]]
  if (is.null(values)) {
    refuse(table, " has lost ", quoted(column), ". Compute ", quoted(entry$key), " again.")
  }
  names <- if (table == "colData") colnames(sce) else rownames(sce)
  if (is.matrix(values)) `rownames<-`(values, names) else stats::setNames(values, names)
}

cell_columns <- function(sce, entry, names) {
  lapply(stats::setNames(nm = names), stored_values, sce = sce, entry = entry, table = "colData")
}

optional_column <- function(sce, entry, name) {
  if (paste0(entry$key, "_", name) %in% entry$wrote$colData) {
    unname(stored_values(sce, entry, "colData", name))
  }
}

user_column <- function(sce, name, what, table = "colData") {
  frame <- sce_table(sce, table)
  if (!is_string(name) || !name %in% names(frame)) {
    refuse(what, " must name a column of ", table, ", which has ", listed(names(frame)), ".")
  }
  values <- frame[[name]]
  if (inherits(values, "Rle")) S4Vectors::decode(values) else values
}

# The name of a column of colData, or values in the cells' order.
per_cell <- function(sce, values, what) {
  if (is_string(values)) return(user_column(sce, values, what))
  check_order(names(values), what, colnames(sce), "the cells")
  values
}

# Adds the cell's name to an error that gives its row.
naming_cells <- function(code, sce) {
  withCallingHandlers(code, midline_input_error = function(error) {
    if (!is.na(error$row)) {
      name <- if (!is.null(colnames(sce))) paste0(" (", quoted(colnames(sce)[error$row]), ")")
      place <- describe_place(paste0("cell ", error$row, name), error$column, error$columns)
      error$message <- paste0(place, ": ", error$cause)
      stop(error)
    }
  })
}
