# The `sce_` functions reach a SingleCellExperiment or a Seurat object only through its adapter, and
# through ncol() and colnames() for the cells. An adapter is a list of:
#
#   terms                       the container's own words, for messages
#   pca, umap                   the usual names of those reductions
#   plain                       the tables whose columns must not be matrices
#   genes_by_assay              whether each assay has genes of its own
#   recounts                    whether a subset of the genes gets totals of its own
#   table(x, table, assay)      a data frame, and set_table(x, table, assay, value)
#   metadata(x)                 the list that holds the records, and set_metadata(x, value)
#   identities(x)               the cells' active labels, or NULL
#   default_clusters(x)         the clusters to use unasked, or NULL
#   dimreds(x)                  the reductions' names
#   dimred(x, name)             cells by components
#   loadings(x, name)           genes by components, or NULL
#   assays(x), default_assay(x) the assays' names, and the one to use unasked
#   gene_names(x, assay)        NULL if they have none; gene_count(x, assay) counts them
#   values(x, assay)            genes by cells
#   counts(x, assay)            the raw counts of the same genes, or NULL
#   totals(x, assay)            the names of the columns that may hold the cells' depths, best first
#
# Cells are always in the order of colnames(x). Whatever concerns genes takes an `assay`.
# The tables are named as in stored records: "colData" for cells, "rowData" for genes, and
# "int_elementMetadata" for what follows the genes and is not for the user's eye.

is_container <- function(x) {
  isS4(x) && (inherits(x, "SingleCellExperiment") || inherits(x, "Seurat"))
}

check_sce <- function(sce) {
  if (!is_container(sce)) {
    refuse(
      "sce must be a SingleCellExperiment or a Seurat object, not ", class(sce)[1], ". For a ",
      "matrix or a data frame, use fit_curve(), lineages() or trends()."
    )
  }
}

adapter <- function(sce) if (inherits(sce, "Seurat")) seurat_adapter else sce_adapter

term <- function(sce, what) adapter(sce)$terms[[what]]

sce_table <- function(sce, table, assay = NULL) adapter(sce)$table(sce, table, assay)

dimred_names <- function(sce) adapter(sce)$dimreds(sce)

gene_names <- function(sce, assay = NULL) adapter(sce)$gene_names(sce, assay)

gene_count <- function(sce, assay = NULL) adapter(sce)$gene_count(sce, assay)

# An assay that was removed from a Seurat object took its genes' tables with it.
has_genes <- function(sce, assay) {
  !adapter(sce)$genes_by_assay || assay %in% adapter(sce)$assays(sce)
}

# The columns that the user may name. As in Seurat's FetchData(), "ident" is the identities unless
# a column has that name.
user_columns <- function(sce, table = "colData", assay = NULL) {
  columns <- as.list(sce_table(sce, table, assay))
  if (table == "colData" && !"ident" %in% names(columns)) {
    columns$ident <- adapter(sce)$identities(sce)
  }
  columns
}

user_column <- function(sce, name, what, table = "colData", assay = NULL) {
  columns <- user_columns(sce, table, assay)
  if (!is_string(name) || !name %in% names(columns)) {
    refuse(
      what, " must name a column of ", term(sce, table), ", which has ", listed(names(columns)), "."
    )
  }
  values <- columns[[name]]
  if (inherits(values, "Rle")) S4Vectors::decode(values) else values
}

# The name of a column of the cells' table, or values in the cells' order.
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
