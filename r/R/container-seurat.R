# The adapter for a Seurat object, of SeuratObject 4 or 5. container.R says what each part does.
#
# Slots are written directly: the setters cannot remove a record, and replacing an assay through
# them counts its totals again.

seurat_adapter <- list(
  terms = c(
    colData = "meta.data", rowData = "the assay's feature metadata",
    int_elementMetadata = "the assay's misc slot", metadata = "the misc slot", dimred = "reduction"
  ),
  pca = "pca",
  umap = "umap",
  plain = c("colData", "rowData"),
  genes_by_assay = TRUE,
  recounts = TRUE,
  table = function(x, table, assay) {
    if (table == "colData") return(cell_table(x))
    assay <- seurat_assay(x, assay)
    if (table == "rowData") methods::slot(assay, feature_slot(assay)) else hidden_table(assay)
  },
  set_table = function(x, table, assay, value) {
    if (table == "colData") {
      x@meta.data <- value
    } else {
      x@assays[[assay]] <- with_gene_table(seurat_assay(x, assay), table, value)
    }
    x
  },
  metadata = function(x) x@misc,
  set_metadata = function(x, value) {
    x@misc <- value
    x
  },
  identities = function(x) unname(SeuratObject::Idents(x)[colnames(x)]),
  # Until the cells are clustered, their identities are only the samples that they came from.
  default_clusters = function(x) {
    labels <- seurat_adapter$identities(x)
    samples <- as.character(cell_table(x)[["orig.ident"]])
    if (length(unique(labels)) > 1 && !identical(as.character(labels), samples)) labels
  },
  dimreds = function(x) names(x@reductions),
  # A reduction may lack some cells, which then have missing coordinates.
  dimred = function(x, name) {
    points <- SeuratObject::Embeddings(x@reductions[[name]])
    points[match(colnames(x), rownames(points)), , drop = FALSE]
  },
  loadings = function(x, name) {
    unless_empty(SeuratObject::Loadings(x@reductions[[name]], projected = FALSE))
  },
  assays = function(x) names(x@assays),
  default_assay = function(x) SeuratObject::DefaultAssay(x),
  gene_names = function(x, assay) rownames(seurat_assay(x, assay)),
  gene_count = function(x, assay) nrow(seurat_assay(x, assay)),
  values = function(x, assay) normalised_layer(x, assay),
  counts = function(x, assay) whole_layer(x, assay, "counts"),
  totals = function(x, assay) paste0("nCount_", as_assay(x, assay))
)

seurat_assay <- function(x, assay) x@assays[[as_assay(x, assay)]]

cell_table <- function(x) {
  frame <- in_order(x@meta.data, 1, colnames(x))
  if (is.null(frame)) refuse("the row names of meta.data are not the cells' names. Restore them.")
  frame
}

unless_empty <- function(values) if (all(dim(values) > 0)) values

# Version 5 has assays of both kinds.
has_layers <- function(assay) methods::.hasSlot(assay, "layers")

feature_slot <- function(assay) if (has_layers(assay)) "meta.data" else "meta.features"

# NULL unless one layer of that name has all the cells.
seurat_layer <- function(x, assay, layer) {
  assay <- seurat_assay(x, assay)
  values <- if (!has_layers(assay)) {
    methods::slot(assay, layer)
  } else if (layer %in% names(assay@layers)) {
    # Version 4 has no such function for `::` to name.
    getExportedValue("SeuratObject", "LayerData")(assay, layer = layer)
  }
  in_order(unless_empty(values), 2, colnames(x))
}

# NULL unless it has all the assay's genes too.
whole_layer <- function(x, assay, layer) {
  in_order(seurat_layer(x, assay, layer), 1, gene_names(x, assay))
}

# The rows or the columns with these names, or NULL if any is absent. Those in order are not copied.
in_order <- function(values, side, names) {
  present <- dimnames(values)[[side]]
  if (identical(present, names)) return(values)
  if (!all(names %in% present)) return(NULL)
  if (side == 1) values[names, , drop = FALSE] else values[, names, drop = FALSE]
}

normalised_layer <- function(x, assay) {
  values <- whole_layer(x, assay, "data")
  if (is.null(values)) {
    refuse(
      "the assay ", quoted(as_assay(x, assay)), " has no \"data\" layer with all the cells and ",
      "features. Run NormalizeData(), and JoinLayers() if its layers are split."
    )
  }
  values
}

# subset() leaves an assay's misc slot alone, so this table follows the genes by their names.
hidden_table <- function(assay) {
  kept <- in_order(assay@misc[["midline"]], 1, rownames(assay))
  if (is.null(kept)) data.frame(row.names = rownames(assay)) else kept
}

with_gene_table <- function(assay, table, value) {
  if (table == "rowData") {
    methods::slot(assay, feature_slot(assay)) <- value
  } else {
    assay@misc <- as.list(assay@misc)
    assay@misc[["midline"]] <- if (length(value)) value
  }
  assay
}
