#' Order the cells of a SingleCellExperiment
#'
#' `sce_pseudotime()` orders the cells along one principal curve, and `sce_lineages()` along curves
#' that branch. Each returns `sce` with its results.
#'
#' Results for cells are columns of `colData(sce)`, whose names begin with `key_added`, and the rest
#' is in `metadata(sce)[[key_added]]`. They survive `saveRDS()` and subsetting. A new result under
#' the same key replaces the old one, and removes the trends that were computed along it.
#'
#' @param sce A SingleCellExperiment.
#' @param dimred The name of the reducedDim that has the coordinates. By default `"PCA"`, or without
#'   that the genes if there are at most 50.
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
#' @param clusters A column of `colData(sce)`, or a label for each cell. By default the clusters are
#'   found.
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
#'   `midline_lineages_weight` if weights were given. A cell on no lineage has `NA` positions.
#' @seealso [sce_trends()], [sce_plot()], [sce_project()] and [sce_get_fit()].
#' @examplesIf requireNamespace("SingleCellExperiment", quietly = TRUE)
#' sce <- SingleCellExperiment::SingleCellExperiment(
#'   list(logcounts = t(iris[1:4])),
#'   colData = iris["Species"], reducedDims = list(PCA = prcomp(iris[1:4])$x)
#' )
#' sce <- sce_pseudotime(sce, root = "setosa")
#' tapply(sce$midline_position, sce$Species, median)
#' sce_plot(sce, color = "Species")
#'
#' sce <- sce_lineages(sce, "Species", root = "versicolor")
#' sce_get_lineages(sce)
#'
#' sce <- sce_trends(sce, "midline")
#' sce_get_trends(sce)
#' sce_plot_trend(sce, "Petal.Width")
#'
#' sce_project(sce[, 1:3], sce, "midline")$midline_position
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
  labels <- per_cell(sce, clusters, "clusters")
  given <- unless_null(labels, encode_clusters, ncol(sce))
  time <- per_cell(sce, time, "time")
  rooted <- is.null(time) || !is.null(root) || !is.null(root_cells)
  start <- if (rooted) lineage_start(sce, root, root_cells, groupby, clusters, given)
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
  facts <- list(params = place_params(place), tree = rows$tree)
  if (inherits(rows, "midline_lineages")) {
    columns$cluster <- rows$clusters
    columns$weight <- rows$row_weights
    facts$fit <- rows[c(of_fitted_lineages, names(no_verdict))]
    facts$fit$findings <- without_rows(rows$findings)
  }
  store_record(sce, key, "tree", facts, list(colData = columns))
}
