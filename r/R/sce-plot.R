#' Draw the results in a SingleCellExperiment or a Seurat object
#'
#' `sce_plot()` draws the cells under their stored curve or lineages, on any reducedDim.
#' `sce_plot_trend()` draws a panel for each gene, and `sce_plot_heatmap()` a heat map under a strip
#' of cell types, as [plot_trend()] describes. For the tree, plot the result of
#' [sce_get_lineages()].
#'
#' @inheritParams sce_get_fit
#' @inheritParams plot_trend
#' @param dimred The name of a reducedDim. By default `"UMAP"`, or Seurat's `"umap"`, if it is
#'   there, and otherwise the fit's own coordinates. The curves are carried into any other by
#'   [embed_curve()].
#' @param color A column of `colData(sce)`, a gene, a value for each cell, or one colour. By default
#'   the cluster for lineages, and otherwise the position. For the heat map's strip, a column or a
#'   label for each cell: by default the lineages' clusters, and `FALSE` for none.
#' @param lineage A lineage's number, or its leaf's label as text. `sce_plot()` colours the cells by
#'   their position on it. The others draw only these lineages.
#' @param assay Where the values of the gene in `color` are. By default `"logcounts"`, or the only
#'   assay, or Seurat's active one.
#' @param show The two columns of `dimred` to draw, by name or number.
#' @param genes Genes that were tested, in any form that [sce_trends()] takes. By default the
#'   clearest: 6 for `sce_plot_trend()`, and otherwise as `count` and `fdr` say.
#' @param ... Graphical parameters, for [plot.default()].
#' @return `sce`, invisibly.
#' @seealso [sce_pseudotime()] for an example.
#' @export
sce_plot <- function(sce, dimred = NULL, key = NULL, color = NULL, lineage = NULL, assay = NULL,
                     show = NULL, ...) {
  entry <- find_record(sce, key, names(default_keys))
  result <- stored_rows(sce, entry)
  if (is.null(dimred) && adapter(sce)$umap %in% dimred_names(sce)) dimred <- adapter(sce)$umap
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
sce_plot_trend <- function(sce, genes = NULL, key = NULL, lineage = NULL, level = 0.95, ...) {
  entry <- find_result(sce, key, "trends")
  each <- stored_sides(sce, entry, lineage)
  tested <- tested_genes(sce, entry)
  index <- if (is.null(genes)) ranked(each, 6, 1) else among_tested(sce, entry, genes)
  draw_trends(each, index, cells_by_side(sce, entry, each), level, function(j) {
    gene_values(sce, entry$params$assay, tested[j])
  }, ...)
  invisible(sce)
}

#' @rdname sce_plot
#' @export
sce_plot_heatmap <- function(sce, genes = NULL, key = NULL, lineage = NULL, color = NULL,
                             count = 50, fdr = 0.05, ...) {
  entry <- find_result(sce, key, "trends")
  each <- stored_sides(sce, entry, lineage)
  index <- if (is.null(genes)) ranked(each, count, fdr) else among_tested(sce, entry, genes)
  fitted <- fit_behind(sce, entry$source)
  if (is.null(color) && !is.null(fitted)) color <- stored_rows(sce, fitted)[["clusters"]]
  strip <- if (!is.null(color) && !isFALSE(color)) {
    cluster_strip(each, cells_by_side(sce, entry, each), per_cell(sce, color, "color"))
  }
  draw_heatmap(each, index, strip, ...)
  invisible(sce)
}

cells_by_side <- function(sce, entry, each) {
  rows_by_side(cell_positions(sce, entry$source), each, optional_column(sce, entry, "group"))
}

among_tested <- function(sce, entry, genes) {
  index <- match(gene_numbers(sce, genes, entry$params$assay), tested_genes(sce, entry))
  if (anyNA(index)) refuse("some of those genes were not tested. Run sce_trends() on them.")
  index
}

shown_place <- function(sce, dimred, show) {
  source <- list(dimred = as_dimred(sce, dimred))
  names <- source_names(sce, source)
  space <- list(centre = numeric(length(names)), columns = names)
  place_in(source, shown_columns(space, if (is.null(show)) 1:2 else show), names)
}

cell_color <- function(sce, color, assay) {
  if (!is_string(color)) return(per_cell(sce, color, "color"))
  if (color %in% names(user_columns(sce))) {
    return(titled(user_column(sce, color, "color"), color))
  }
  genes <- gene_names(sce, assay)
  if (color %in% genes) {
    gene <- named_features(color, genes, "color")
    return(titled(gene_values(sce, as_assay(sce, assay), gene), color))
  }
  if (color == "position") return(color)
  if (!is_colour(color)) {
    refuse(
      "color ", quoted(color), " is neither a gene, a colour nor a column of ",
      term(sce, "colData"), ", which has ", listed(names(user_columns(sce))), "."
    )
  }
  color
}
