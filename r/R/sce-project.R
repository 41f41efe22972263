#' Place new cells on a fit
#'
#' Places cells on a curve or a tree that was fitted to others, on its scale. The cells must be in
#' the fit's space: the same normalising, and the mean and the loadings of its PCA. Cells that
#' have a PCA of their own are refused.
#'
#' @param sce A SingleCellExperiment or a Seurat object of the new cells.
#' @param reference Either of those with a stored fit, a result of [fit_curve()] or
#'   [lineages()], a curve, a tree, or the path of a curve file or a tree file.
#' @param key Which fit of `reference`, if it has several.
#' @param dimred,assay Where the coordinates are, if not where the fit's were. Columns and genes are
#'   matched by name. A `dimred` that has none of the fit's names is taken in order.
#' @param key_added Begins the results' names. By default the fit's key, or else `"midline"` for a
#'   curve and `"midline_lineages"` for a tree.
#' @param same_space Vouch that the cells are in the fit's space, though they seem not to be.
#' @inheritParams fit_curve
#' @return `sce`, with the positions that [sce_pseudotime()] or [sce_lineages()] would add, and the
#'   curve or the tree.
#' @seealso [sce_pseudotime()] for an example.
#' @export
sce_project <- function(sce, reference, key = NULL, dimred = NULL, assay = NULL, missing = "error",
                        threads = NULL, key_added = NULL, same_space = FALSE) {
  check_sce(sce)
  source <- named_source(sce, dimred, assay)
  if (is_container(reference)) {
    entry <- find_record(reference, key, names(default_keys))
    key <- entry$key
    fit <- entry[[kind_of(entry)]]
    # What midline 0.1 stored takes its space from the cells.
    if (is.null(fit$space) && any(entry$params$dimred %in% pca_names(reference))) {
      fit$space <- space_of(reference, stored_place(reference, entry))
    }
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
  if (!is.null(fit$space) && !as_flag(same_space, "same_space")) {
    loadings <- loadings_of(sce, place)
    core_check_space(fit$space, points, rownames(loadings), loadings)
  }
  rows <- naming_cells(predict(fit, points, missing = missing, threads = threads), sce)
  warn_of(doubt_of_distance(rows))
  if (kind == "tree") return(store_assignment(sce, key_added, rows, place))
  facts <- list(params = place_params(place), curve = fit)
  store_record(sce, key_added, kind, facts, list(colData = as.list(rows[per_row])))
}

curve_or_tree <- function(reference) {
  if (is.character(reference)) {
    return(load_saved(reference, c("curve", "tree")))
  }
  if (inherits(reference, c("midline_fit", "midline_curve"))) return(as_curve(reference))
  if (inherits(reference, c("midline_assignment", "midline_tree"))) return(as_tree(reference))
  refuse(
    "reference must be a SingleCellExperiment, a Seurat object, a fit, a curve, a tree or a ",
    "file's path."
  )
}

doubt_of_distance <- function(rows) {
  if (2 * sum(rows$outlier) > length(rows$outlier)) {
    paste(
      percent(mean(rows$outlier)), "of the cells are far from the fit. They need the units and the",
      "scaling of the fitted ones, and any PCA must be the fit's own."
    )
  }
}

pca_names <- function(sce) intersect(dimred_names(sce), "PCA")
