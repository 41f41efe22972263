#' Order the cells of a SingleCellExperiment or a Seurat object
#'
#' `sce_pseudotime()` orders the cells along one principal curve, and `sce_lineages()` along curves
#' that branch. Each returns `sce` with its results.
#'
#' Results for cells are columns of `colData(sce)`, whose names begin with `key_added`, and the rest
#' is in `metadata(sce)[[key_added]]`. They survive `saveRDS()` and subsetting. A new result under
#' the same key replaces the old one, and removes the trends and comparisons made along it.
#'
#' @section Seurat objects:
#' Every `sce_` function takes a Seurat object too. Read `meta.data` for `colData`, the assay's
#' feature metadata for `rowData`, the `misc` slot for `metadata`, and reduction for reducedDim.
#' The default reductions are `"pca"` and `"umap"`. An `assay` is one of Seurat's, by default the
#' active one, and its values are the normalised `"data"`.
#'
#' `"ident"` names `Idents(sce)` wherever a column may be named, and a `root` label is looked for
#' there first. Every result is a plain column: a matrix is stored as a column for each lineage,
#' such as `midline_lineages_weight_LEAF` and `midline_lineages_trends_q_value_LEAF`.
#'
#' @param sce A SingleCellExperiment or a Seurat object.
#' @param dimred The name of the reducedDim that has the coordinates. By default `"PCA"`, or
#'   Seurat's `"pca"`, or without that the genes if there are at most 50.
#' @param root Where the process begins: cell names, numbers, a mask, or labels in a column of
#'   `colData(sce)`. For lineages, the label of the first cluster, several labels for a tree each,
#'   or cells, which stand for a cluster in each place where they lie.
#' @param groupby The column that has the root's label. Text that has one meaning needs none.
#'   Several numbers are cells, unless this names their column.
#' @param n_dimred Use only this many leading columns of `dimred`.
#' @param assay In place of `dimred`: the name of an assay whose genes are the coordinates.
#' @param weights A column of `colData(sce)`, or a value for each cell.
#' @param time,passes The same, as in [fit_curve()]: the day of collection, say, and the donor. Time
#'   sets the route and the direction, so its agreement with the result is no evidence for the fit.
#' @param clusters A column of `colData(sce)`, or a label for each cell. `FALSE` finds the clusters.
#'   That is the default, unless a Seurat object has several `Idents` that are not just its
#'   `orig.ident`: then they are the clusters.
#' @param ends The labels of clusters that must be leaves.
#' @param root_cells In place of `root`: cells, where a number could be taken for a cluster.
#' @param key_added Begins the results' names.
#' @param ... Other arguments of [fit_curve()] or [lineages()], such as `df` or `seed`.
#' @return `sce`. `sce_pseudotime()` adds the columns `midline_position`, `midline_distance` and
#'   `midline_outlier`, with `midline_root`, `midline_weight`, `midline_time` and `midline_passes`
#'   if those were given.
#'
#'   `sce_lineages()` adds the matrices `midline_lineages_positions` and `midline_lineages_weights`,
#'   with a column for each lineage; their weighted mean `midline_lineages_position`; and
#'   `midline_lineages_distance`, `midline_lineages_outlier` and `midline_lineages_cluster`, with
#'   `midline_lineages_weight` if weights were given. The positions on each lineage are also a plain
#'   column, `midline_lineages_position_LEAF`. A cell on no lineage has `NA` positions.
#' @seealso [sce_trends()], [sce_compare()], [sce_plot()], [sce_project()], [sce_get_fit()] and
#'   [tradeseq_inputs()].
#' @examples
#' \donttest{# Loading SingleCellExperiment takes several seconds.
#' if (requireNamespace("SingleCellExperiment", quietly = TRUE)) {
#'   sce <- SingleCellExperiment::SingleCellExperiment(
#'     list(logcounts = t(iris[1:4])),
#'     colData = iris["Species"], reducedDims = list(PCA = prcomp(iris[1:4])$x)
#'   )
#'   sce <- sce_pseudotime(sce, root = "setosa")
#'   tapply(sce$midline_position, sce$Species, median)
#'   sce_plot(sce, color = "Species")
#'
#'   sce <- sce_lineages(sce, "Species", root = "versicolor")
#'   sce_get_lineages(sce)
#'
#'   sce <- sce_trends(sce, "midline")
#'   sce_get_trends(sce)
#'   sce_plot_trend(sce, "Petal.Width")
#'
#'   sce_project(sce[, 1:3], sce, "midline")$midline_position
#' }
#' }
#' @export
sce_pseudotime <- function(sce, dimred = NULL, root = NULL, groupby = NULL, n_dimred = NULL,
                           assay = NULL, weights = NULL, key_added = "midline", time = NULL,
                           passes = NULL, ...) {
  check_key(sce, key_added, "curve")
  refuse_own_options(...)
  place <- choose_place(sce, dimred, n_dimred, assay)
  root <- root_mask(sce, root, groupby)
  weights <- per_cell(sce, weights, "weights")
  time <- per_cell(sce, time, "time")
  passes <- per_cell(sce, passes, "passes")
  fit <- naming_cells(
    fit_curve(read_place(sce, place), weights, root = root, time = time, passes = passes, ...), sce
  )
  fit$curve$space <- space_of(sce, place)

  # The root's rows would be wrong after subsetting.
  summary <- unclass(fit)[setdiff(names(fit), c("curve", per_row, "offset", "data", "weights"))]
  summary$options["root"] <- list(NULL)
  summary$findings <- without_rows(summary$findings)
  columns <- fit[per_row]
  for (name in c("time", "passes")) {
    columns[[name]] <- fit$options[[name]]
    summary$options[[name]] <- NULL
  }
  columns$root <- root
  columns$weight <- fit$weights
  facts <- list(params = place_params(place), curve = fit$curve, cells = ncol(sce), fit = summary)
  store_record(sce, key_added, "curve", facts, list(colData = columns))
}

#' @rdname sce_pseudotime
#' @export
sce_lineages <- function(sce, clusters = NULL, root = NULL, groupby = NULL, ends = NULL,
                         root_cells = NULL, dimred = NULL, n_dimred = NULL, assay = NULL,
                         key_added = "midline_lineages", weights = NULL, time = NULL, ...) {
  check_key(sce, key_added, "tree")
  refuse_own_options(...)
  place <- choose_place(sce, dimred, n_dimred, assay)
  labels <- cell_clusters(sce, clusters)
  given <- unless_null(labels, encode_clusters, ncol(sce))
  time <- per_cell(sce, time, "time")
  rooted <- is.null(time) || !is.null(root) || !is.null(root_cells)
  start <- if (rooted) lineage_start(sce, root, root_cells, groupby, labels, given)
  weights <- per_cell(sce, weights, "weights")
  result <- naming_cells(
    lineages(
      read_place(sce, place), labels, start[["root"]], ends, start[["root_rows"]],
      columns = place$names, weights = weights, time = time, ...
    ),
    sce
  )
  result$tree$space <- space_of(sce, place)
  store_assignment(sce, key_added, result, place)
}

# NULL if they are to be found.
cell_clusters <- function(sce, clusters) {
  if (is.null(clusters)) return(adapter(sce)$default_clusters(sce))
  if (!isFALSE(clusters)) per_cell(sce, clusters, "clusters")
}

refuse_own_options <- function(...) {
  given <- ...names()
  if ("columns" %in% given) refuse("choose the coordinates with dimred and n_dimred, not columns.")
  if ("root_rows" %in% given) refuse("name the first cells with root_cells, not root_rows.")
}

of_fitted_lineages <- c(
  "centres", "rivals", "df", "warnings", "findings", "converged", "plausible", "options"
)

store_assignment <- function(sce, key, rows, place) {
  columns <- list(
    position = rows$mean_position, distance = rows$distance, outlier = rows$outlier,
    positions = rows$position, weights = rows$weights
  )
  # Plotting functions colour by plain columns. A container that takes no others has these anyway.
  if (!"colData" %in% adapter(sce)$plain) {
    columns <- c(columns, split_columns(rows$position, "positions"))
  }
  facts <- list(params = place_params(place), tree = rows$tree)
  if (inherits(rows, "midline_lineages")) {
    columns$cluster <- rows$clusters
    columns[["weight"]] <- rows$row_weights
    facts$fit <- rows[c(of_fitted_lineages, names(no_verdict))]
    facts$fit$findings <- without_rows(rows$findings)
  }
  store_record(sce, key, "tree", facts, list(colData = columns))
}
