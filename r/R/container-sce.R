# The adapter for a SingleCellExperiment. container.R says what each part does.

# reducedDim() and its kin update and validate the whole object on each call, which costs as much as
# a fit. They are left for the objects that keep their reductions elsewhere, such as old ones.
reductions <- function(x) {
  held <- SingleCellExperiment::int_colData(x)[["reducedDims"]]
  if (is.null(held)) SingleCellExperiment::reducedDims(x, withDimnames = FALSE) else held
}

sce_adapter <- list(
  terms = c(
    colData = "colData", rowData = "rowData", int_elementMetadata = "int_elementMetadata",
    metadata = "the metadata", dimred = "reducedDim"
  ),
  pca = "PCA",
  umap = "UMAP",
  plain = character(),
  genes_by_assay = FALSE,
  recounts = FALSE,
  table = function(x, table, assay) {
    switch(table,
      colData = SummarizedExperiment::colData(x),
      rowData = SummarizedExperiment::rowData(x),
      int_elementMetadata = SingleCellExperiment::int_elementMetadata(x)
    )
  },
  set_table = function(x, table, assay, value) {
    switch(table,
      colData = SummarizedExperiment::`colData<-`(x, value = value),
      rowData = SummarizedExperiment::`rowData<-`(x, value = value),
      int_elementMetadata = SingleCellExperiment::`int_elementMetadata<-`(x, value = value)
    )
  },
  metadata = function(x) S4Vectors::metadata(x),
  set_metadata = function(x, value) S4Vectors::`metadata<-`(x, value = value),
  identities = function(x) NULL,
  default_clusters = function(x) NULL,
  dimreds = function(x) as.character(names(reductions(x))),
  dimred = function(x, name) reductions(x)[[name]],
  # Where scater keeps them.
  loadings = function(x, name) attr(sce_adapter$dimred(x, name), "rotation"),
  assays = function(x) SummarizedExperiment::assayNames(x),
  # The log counts, or else the only assay, which may have no name.
  default_assay = function(x) {
    if (length(SummarizedExperiment::assays(x, withDimnames = FALSE)) != 1) return("logcounts")
    if (is.null(sce_adapter$assays(x))) 1 else sce_adapter$assays(x)
  },
  gene_names = function(x, assay) rownames(x),
  gene_count = function(x, assay) nrow(x),
  values = function(x, assay) SummarizedExperiment::assay(x, assay, withDimnames = FALSE),
  counts = function(x, assay) {
    if ("counts" %in% sce_adapter$assays(x)) sce_adapter$values(x, "counts")
  },
  totals = function(x, assay) c("sizeFactor", "sum", "total_counts")
)
