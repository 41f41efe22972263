# What a container records of its cells' depth, and of the genes from which their positions came.

# Each cell's `depth` and its `source`, or NULL. `features` has the values of the assay.
find_depth <- function(sce, assay, features, threads) {
  counts <- adapter(sce)$counts(sce, assay)
  from_counts <- function() {
    if (!is.null(counts)) feature_depth(features_of(counts, TRUE), threads)
  }
  columns <- user_columns(sce)
  for (name in adapter(sce)$totals(sce, assay)) {
    totals <- columns[[name]]
    if (!carries_depth(totals)) next
    # The total of a few genes follows their biology. The core knows how many are enough.
    if (is_recounted(sce, totals, counts) && is.null(from_counts())) next
    return(list(depth = totals, source = name))
  }
  depth <- from_counts()
  if (!is.null(depth)) return(list(depth = depth, source = "the counts"))
  depth <- feature_depth(features, threads)
  if (!is.null(depth)) list(depth = depth, source = "the assay")
}

# Totals taken after normalising are all alike, and those of scaled values mean nothing.
carries_depth <- function(totals) {
  is.numeric(totals) && all(is.finite(totals) & totals >= 0) &&
    diff(range(totals)) > 1e-3 * max(totals)
}

is_recounted <- function(sce, totals, counts) {
  adapter(sce)$recounts && !is.null(counts) &&
    isTRUE(all.equal(totals, Matrix::colSums(counts), check.attributes = FALSE))
}

# The stored fit under this key, or the one that wrote this column. NULL if there is none.
fit_behind <- function(sce, source) {
  fits <- records(sce, names(default_keys))
  wrote <- vapply(fits, function(entry) source %in% entry$wrote$colData, NA)
  keys <- c(intersect(source, names(fits)), names(fits)[wrote])
  if (length(keys)) find_record(sce, keys[1], names(default_keys))
}

# `fitted_to` as new_study() takes it: as given, or else the genes that gave the fit's coordinates.
fitted_genes <- function(sce, given, source, assay) {
  if (is_flag(given)) return(given)
  if (!is.null(given)) return(gene_numbers(sce, given, assay, "fitted_to"))
  entry <- fit_behind(sce, source)
  if (is.null(entry)) return(NULL)
  names <- source_names(sce, list(assay = assay))
  dimred <- entry$params$dimred
  used <- if (is.null(dimred)) first_curve(entry)$columns else loaded_genes(sce, dimred, names)
  index <- which(names %in% used)
  # With none in common, the genes may just have been renamed, unless they are another assay's.
  if (length(index) || (length(used) && adapter(sce)$genes_by_assay)) index
}

# The genes that count in a reduction. Loadings without names serve if they have a row for each.
loaded_genes <- function(sce, dimred, names) {
  loadings <- if (dimred %in% dimred_names(sce)) adapter(sce)$loadings(sce, dimred)
  if (!is.matrix(loadings)) return(NULL)
  genes <- rownames(loadings)
  if (is.null(genes) && nrow(loadings) == length(names)) genes <- names
  genes[rowSums(loadings != 0, na.rm = TRUE) > 0]
}
