#' Draw the results in a SingleCellExperiment
#'
#' `sce_plot()` draws the cells under their stored curve or lineages, on any reducedDim.
#' `sce_plot_trend()` draws a panel for each gene, as [plot_trend()] does. For the tree and the heat
#' map, plot the results of [sce_get_lineages()] and [sce_get_trends()].
#'
#' @inheritParams sce_get_fit
#' @param dimred The name of a reducedDim. By default `"UMAP"` if it is there, and otherwise the
#'   fit's own coordinates. The curves are carried into any other by [embed_curve()].
#' @param color A column of `colData(sce)`, a gene, a value for each cell, or one colour. By default
#'   the cluster for lineages, and otherwise the position.
#' @param lineage A lineage's number, or its leaf's label as text. `sce_plot()` colours the cells by
#'   their position on it. `sce_plot_trend()` draws only these.
#' @param assay Where the values of the gene in `color` are. By default `"logcounts"`, or the only
#'   assay.
#' @param show The two columns of `dimred` to draw, by name or number.
#' @param genes Genes that were tested, in any form that [sce_trends()] takes. By default the 6
#'   clearest.
#' @param ... Graphical parameters, for [plot.default()].
#' @return `sce`, invisibly.
#' @seealso [sce_pseudotime()] for an example.
#' @export
sce_plot <- function(sce, dimred = NULL, key = NULL, color = NULL, lineage = NULL, assay = NULL,
                     show = NULL, ...) {
  entry <- find_record(sce, key, names(default_keys))
  result <- stored_rows(sce, entry)
  if (is.null(dimred) && "UMAP" %in% SingleCellExperiment::reducedDimNames(sce)) dimred <- "UMAP"
  if (is.null(dimred)) dimred <- entry$params$dimred
  embedding <- NULL
  if (!is.null(dimred)) {
    shown <- shown_place(sce, dimred, show)
    own <- if (identical(dimred, entry$params$dimred)) stored_place(sce, entry)$index
    show <- match(shown$index, own)
    if (anyNA(show)) {
      embedding <- read_place(sce, shown)
      show <- NULL
    }
  }
  if (is.null(embedding)) result$data <- stored_points(sce, entry)
  color <- cell_color(sce, color, assay)
  draw <- function(...) {
    naming_cells(plot(result, color = color, show = show, embedding = embedding, ...), sce)
  }
  if (kind_of(entry) == "tree") {
    draw(lineage = lineage, ...)
  } else {
    if (!is.null(lineage)) refuse_lineage(entry$key)
    draw(...)
  }
  invisible(sce)
}

#' @rdname sce_plot
#' @export
sce_plot_trend <- function(sce, genes = NULL, key = NULL, lineage = NULL, ...) {
  entry <- find_trends(sce, key)
  found <- sce_get_trends(sce, entry$key, lineage)
  each <- each_trends(found)
  tested <- tested_genes(sce, entry)
  index <- if (is.null(genes)) ranked(each, 6, 1) else match(gene_numbers(sce, genes), tested)
  if (anyNA(index)) refuse("some of those genes were not tested. Run sce_trends() on them.")
  rows <- cell_positions(sce, entry$source, lineage)
  if (length(lineage) == 1) names(each) <- colnames(rows$position)
  draw_trends(each, index, rows, function(j) {
    feature_values(gene_features(sce, entry$params$assay, tested[j]), 1)
  }, ...)
  invisible(sce)
}

shown_place <- function(sce, dimred, show) {
  source <- list(dimred = as_dimred(sce, dimred))
  names <- source_names(sce, source)
  space <- list(centre = numeric(length(names)), columns = names)
  place_in(source, shown_columns(space, if (is.null(show)) 1:2 else show), names)
}

cell_color <- function(sce, color, assay) {
  if (!is_string(color)) return(per_cell(sce, color, "color"))
  if (color %in% names(sce_table(sce, "colData"))) {
    return(titled(user_column(sce, color, "color"), color))
  }
  if (color %in% rownames(sce)) {
    gene <- gene_features(sce, as_assay(sce, assay), named_features(color, rownames(sce), "color"))
    return(titled(feature_values(gene, 1), color))
  }
  if (color == "position") return(color)
  if (!is_colour(color)) {
    refuse(
      "color ", quoted(color), " is neither a gene, a colour nor a column of colData, which has ",
      listed(names(sce_table(sce, "colData"))), "."
    )
  }
  color
}
