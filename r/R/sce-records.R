# How a result is laid out in a container of cells, and what a new one makes stale.
#
# A result under `key` has its values for cells and genes in columns whose names begin with the key,
# so that they follow any subsetting. A record in the metadata has the rest, and lists those names.

default_keys <- c(curve = "midline", tree = "midline_lineages")
makers <- c(
  curve = "sce_pseudotime()", tree = "sce_lineages()", trends = "sce_trends()",
  comparison = "sce_compare()", diagnosis = "sce_diagnose()"
)

# midline's part of the metadata. After cbind(), a key may be there more than once.
records <- function(sce, kinds = names(makers)) {
  is_ours <- function(entry) is.list(entry) && isTRUE(entry[["kind"]] %in% file_format(kinds))
  Filter(is_ours, adapter(sce)$metadata(sce))
}

kind_of <- function(entry) sub("^midline-", "", entry$kind)

written <- function(entries, table) unlist(lapply(entries, function(entry) entry$wrote[[table]]))

# Refuses a key under which something else would be lost.
check_key <- function(sce, key, kind) {
  check_sce(sce)
  if (!is_string(key) || !nzchar(key)) refuse("key_added must be a name.")
  replaceable <- records(sce, if (kind %in% names(default_keys)) names(default_keys) else kind)
  if (sum(names(adapter(sce)$metadata(sce)) %in% key) > sum(names(replaceable) == key)) {
    refuse(
      quoted(key), " in ", term(sce, "metadata"), " holds something else. Choose another key_added."
    )
  }
}

# `values` has for each table its columns, by what follows the key in their names. `source` is the
# key of the fit, or the column, that the result was computed from. Values for genes are those of
# `facts$params$assay`. Where a table takes no matrix, the record's `split` names its parts.
store_record <- function(sce, key, kind, facts, values, source = NULL) {
  stored <- records(sce)
  sources <- c(key, written(stored[names(stored) == key], "colData"))
  stale <- stored[names(stored) == key | vapply(stored, function(e) any(e$source %in% sources), NA)]
  for (entry in stale) sce <- without_columns(sce, entry)
  record <- c(list(kind = file_format(kind), source = source), facts, list(wrote = list()))
  for (table in names(values)) {
    columns <- values[[table]]
    if (table %in% adapter(sce)$plain) {
      matrices <- Filter(is.matrix, columns)
      parts <- Map(split_columns, matrices, names(matrices))
      labels <- lapply(matrices, colnames)
      record$split[[table]] <- Map(stats::setNames, lapply(parts, names), labels)
      columns <- c(Filter(Negate(is.matrix), columns), do.call(c, unname(parts)))
    }
    names(columns) <- paste0(key, "_", names(columns))
    record$wrote[[table]] <- names(columns)
    sce <- with_columns(sce, table, facts$params$assay, columns)
  }
  metadata <- adapter(sce)$metadata(sce)
  metadata[names(metadata) %in% names(stale)] <- NULL
  metadata[[key]] <- record
  adapter(sce)$set_metadata(sce, metadata)
}

without_columns <- function(sce, entry) {
  assay <- entry$params$assay
  for (table in names(entry$wrote)) {
    if (table != "colData" && !has_genes(sce, assay)) next
    frame <- sce_table(sce, table, assay)
    frame <- frame[, !names(frame) %in% entry$wrote[[table]], drop = FALSE]
    sce <- adapter(sce)$set_table(sce, table, assay, frame)
  }
  sce
}

with_columns <- function(sce, table, assay, columns) {
  frame <- sce_table(sce, table, assay)
  taken <- intersect(names(columns), names(frame))
  if (length(taken)) {
    refuse(
      term(sce, table), " already has ", listed(taken), ". Remove that, or choose another ",
      "key_added."
    )
  }
  for (name in names(columns)) frame[[name]] <- bare(columns[[name]])
  adapter(sce)$set_table(sce, table, assay, frame)
}

# Plain columns from a matrix, such as "position_up" from the column "up" of "positions".
split_columns <- function(values, name) {
  stem <- switch(name, positions = "position", weights = "weight", name)
  ends <- if (is.null(colnames(values))) seq_len(ncol(values)) else colnames(values)
  stats::setNames(lapply(seq_along(ends), function(k) values[, k]), paste0(stem, "_", ends))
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
    refuse("no such result is stored. Run ", paste(makers[kinds], collapse = " or "), " first.")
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
  parts <- c("curve", "tree", "domains", "compared")
  defining <- function(entry) entry[intersect(parts, names(entry))]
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
  assay <- entry$params$assay
  frame <- sce_table(sce, table, assay)
  read <- function(name) {
    column <- paste0(entry$key, "_", name)
    if (!column %in% names(frame)) {
      refuse(
        term(sce, table), " has lost ", quoted(column), ". Compute ", quoted(entry$key), " again."
      )
    }
    frame[[column]]
  }
  parts <- entry[["split"]][[table]][[name]]
  values <- if (is.null(parts)) read(name) else do.call(cbind, lapply(parts, read))
  names <- if (table == "colData") colnames(sce) else gene_names(sce, assay)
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
