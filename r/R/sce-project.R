#' Place new cells on a fit
#'
#' Places cells on a curve or a tree that was fitted to others, on its scale. The cells must be in
#' the fit's space: the same normalising, and the mean and the loadings of its PCA. There is a
#' warning if they seem not to be.
#'
#' @param sce A SingleCellExperiment of the new cells.
#' @param reference A SingleCellExperiment with a stored fit, a result of [fit_curve()] or
#'   [lineages()], a curve, a tree, or the path of a curve file or a tree file.
#' @param key Which fit of a SingleCellExperiment, if it has several.
#' @param dimred,assay Where the coordinates are, if not where the fit's were. Columns and genes are
#'   matched by name. A `dimred` that has none of the fit's names is taken in order.
#' @param key_added Begins the results' names. By default the fit's key, or else `"midline"` for a
#'   curve and `"midline_lineages"` for a tree.
#' @inheritParams fit_curve
#' @return `sce`, with the positions that [sce_pseudotime()] or [sce_lineages()] would add, and the
#'   curve or the tree.
#' @seealso [sce_pseudotime()] for an example.
#' @export
sce_project <- function(sce, reference, key = NULL, dimred = NULL, assay = NULL, missing = "error",
                        threads = NULL, key_added = NULL) {
  check_sce(sce)
  source <- named_source(sce, dimred, assay)
  if (is_sce(reference)) {
    entry <- find_record(reference, key, names(default_keys))
    key <- entry$key
    fit <- entry[[kind_of(entry)]]
    if (is.null(source)) source <- stored_source(sce, entry)
  } else {
    if (!is.null(key)) refuse("key chooses among stored fits. Name the results with key_added.")
    fit <- curve_or_tree(reference)
  }
  kind <- if (inherits(fit, "midline_tree")) "tree" else "curve"
  if (is.null(key_added)) key_added <- c(key, default_keys[[kind]])[1]
  check_key(sce, key_added, kind)

  place <- match_place(sce, if (kind == "tree") fit$curves[[1]] else fit, source)
  points <- read_place(sce, place)
  rows <- naming_cells(predict(fit, points, missing = missing, threads = threads), sce)
  doubt <- c(
    if (is_sce(reference)) doubt_of_pca(sce, place, points, reference, entry$params$dimred),
    if (2 * sum(rows$outlier) > ncol(sce)) {
      paste(percent(mean(rows$outlier)), "of the cells are far from the fit")
    }
  )
  warn_of(sprintf(
    "%s. New cells need the fit's own PCA, with its mean and its loadings.", utils::head(doubt, 1)
  ))
  if (kind == "tree") return(store_assignment(sce, key_added, rows, place))
  facts <- list(params = place_params(place), curve = fit)
  store_record(sce, key_added, kind, facts, list(colData = as.list(rows[per_row])))
}

curve_or_tree <- function(reference) {
  if (is.character(reference)) {
    return(load_saved(reference, list(curve = decode_curve, tree = decode_tree)))
  }
  if (inherits(reference, c("midline_fit", "midline_curve"))) return(as_curve(reference))
  if (inherits(reference, c("midline_assignment", "midline_tree"))) return(as_tree(reference))
  refuse("reference must be a SingleCellExperiment, a fit, a curve, a tree or a file's path.")
}

# Another PCA can put cells near the curve and in the wrong place, which nothing else shows.
doubt_of_pca <- function(sce, place, points, reference, dimred) {
  if (!identical(place$dimred, "PCA")) return(NULL)
  if (!any(dimred %in% SingleCellExperiment::reducedDimNames(reference))) return(NULL)
  ours <- SingleCellExperiment::reducedDim(sce, "PCA")
  theirs <- SingleCellExperiment::reducedDim(reference, dimred)
  loadings <- lapply(list(ours, theirs), attr, "rotation")
  if (all(lengths(loadings)) && !same_loadings(loadings[[1]], loadings[[2]], ncol(points))) {
    return("the PCA's rotation differs from that of the reference")
  }
  # Chance leaves a mean of about one standard deviation over the root of the number of cells.
  centred <- abs(colMeans(points)) < 1e-5 * apply(points, 2, stats::sd)
  if (isTRUE(all(centred)) && !all(points[, 1] %in% theirs[, 1])) {
    "the cells are centred on their own mean, as a PCA of their own leaves them"
  }
}

same_loadings <- function(ours, theirs, count) {
  genes <- intersect(rownames(ours), rownames(theirs))
  leading <- function(loadings) {
    rows <- if (length(genes)) genes else seq_len(nrow(loadings))
    unname(loadings[rows, seq_len(min(count, ncol(loadings))), drop = FALSE])
  }
  isTRUE(all.equal(leading(ours), leading(theirs), tolerance = 1e-6))
}
