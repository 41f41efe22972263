# Chooses genes, and reads their values.

gene_numbers <- function(sce, genes, assay, what = "genes") {
  if (is_string(genes) && genes %in% names(sce_table(sce, "rowData", assay))) {
    genes <- user_column(sce, genes, what, "rowData", assay)
    if (!is.logical(genes)) {
      refuse(what, " names a column of ", term(sce, "rowData"), ", which must be TRUE or FALSE.")
    }
  }
  names <- gene_names(sce, assay)
  if (is.logical(genes)) check_order(names(genes), what, names, "the rows")
  feature_numbers(genes, names, gene_count(sce, assay), what)
}

# An assay in memory is not copied.
gene_features <- function(sce, assay) {
  features <- features_of(adapter(sce)$values(sce, assay), TRUE)
  # An assay's own names may be older than the object's.
  features[c("names", "row_names")] <- list(gene_names(sce, assay), colnames(sce))
  features
}

gene_values <- function(sce, assay, gene) {
  values <- adapter(sce)$values(sce, assay)[gene, , drop = FALSE]
  feature_values(features_of(values, TRUE), 1)
}
