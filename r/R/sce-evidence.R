# How trends and comparisons are stored and found again. Genes that were not tested have NA.

result_suffixes <- c(trends = "_trends", comparison = "_compare")

result_key <- function(source, kind) paste0(source, result_suffixes[[kind]])

free_result_key <- function(sce, key_added, source, kind) {
  if (is.null(key_added)) key_added <- result_key(source, kind)
  check_key(sce, key_added, kind)
  key_added
}

# The columns to store, from those with a value or a row for each tested gene.
gene_tables <- function(study, shown, hidden) {
  every <- seq_len(study$features$count)
  place <- if (is.null(study[["tested"]])) every else match(every, study[["tested"]])
  list(
    rowData = c(list(tested = !is.na(place)), lapply(shown, take_genes, place)),
    int_elementMetadata = lapply(hidden, take_genes, place)
  )
}

take_genes <- function(values, index) {
  if (is.matrix(values)) values[index, , drop = FALSE] else values[index]
}

result_facts <- function(study, found) {
  list(params = study$params, evidence = found[names(unadjusted)])
}

# By its own key, or by that of its fit.
find_result <- function(sce, key, kind) {
  check_sce(sce)
  stored <- records(sce, kind)
  along <- unique(names(Filter(function(entry) identical(entry$source, key), stored)))
  if (length(along) && !key %in% names(stored)) {
    key <- if (length(along) == 1) along else result_key(key, kind)
  }
  find_record(sce, key, kind)
}

tested_genes <- function(sce, entry) {
  tested <- unname(which(stored_values(sce, entry, "rowData", "tested")))
  if (!length(tested)) {
    refuse("none of these genes was tested. Run ", makers[[kind_of(entry)]], " on them.")
  }
  tested
}

tested_names <- function(sce, entry) gene_names(sce, entry$params$assay)[tested_genes(sce, entry)]

tested_values <- function(sce, entry, table, name) {
  take_genes(stored_values(sce, entry, table, name), tested_genes(sce, entry))
}
