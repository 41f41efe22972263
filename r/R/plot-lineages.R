#' Draw lineages
#'
#' `"rows"` draws the rows under the curves, as [plot.midline_fit()] does, with a dot at each root.
#' A stretch that lineages share is black. Beyond it each has a dark colour of its own, and its
#' leaf's name at its end. Rows on no lineage are rings. A row with a missing coordinate is left
#' out.
#'
#' `"tree"` draws the clusters as trees, roots on the left, with each edge's support as its width
#' and its label. Rivals, the edges that resamples have and the tree lacks, are dashed. Clusters
#' that no lineage passes through lie below, as squares.
#'
#' @param x A result of [lineages()], or rows that were [placed][predict.midline_tree] on it. A
#'   [tree][save_tree] has no rows, so it is drawn as `"tree"`. `lines()` adds the curves to a plot.
#' @param which `"rows"` or `"tree"`.
#' @param color `"cluster"`, `"position"` (the mean), numbers or labels for the rows, or one colour.
#'   By default the cluster where it is known, and otherwise the position.
#' @param lineage In place of `color`: one lineage, by its number or its leaf's label. Rows are
#'   coloured by their position on it, and the others grey.
#' @param min_support The share of resamples that a rival needs to be drawn. Only the best eight
#'   are.
#' @inheritParams plot.midline_fit
#' @return `x`, invisibly.
#' @examples
#' result <- lineages(iris, "Species", root = "setosa")
#' plot(result)
#' plot(result, color = "position", embedding = cmdscale(dist(iris[1:4], "manhattan")))
#' plot(result, "tree")
#' @export
plot.midline_assignment <- function(x, which = "rows", color = NULL, lineage = NULL, show = NULL,
                                    embedding = NULL, min_support = 0.05, ...) {
  if (as_choice(which, "which", c("rows", "tree")) == "tree") {
    draw_tree(x$tree, strong_rivals(x$rivals, min_support), ...)
    return(invisible(x))
  }
  view <- if (is.null(embedding)) branched_scene(x, show) else embedded_scene(x, embedding, show)
  off <- on_no_lineage(x)
  view <- with_islands(view, off)
  color <- lineage_color(x, color, lineage)
  paint <- colouring(color, view$rows, attr(color, "title"))
  # The curves' names lie beyond their ends.
  box <- apply(view$extent, 2, range)
  open_plot(box + c(-0.07, 0.07) %o% (box[2, ] - box[1, ]), view, ...)
  draw_rows(view, paint, x$outlier, off)
  colours <- lineage_colours(length(x$paths))[match(names(view$paths), names(x$paths))]
  draw_lineages(view$paths, x$tree, colours)
  named <- name_ends(view$paths, colours)
  hidden <- off[view$rows[!view$near]]
  draw_legend(
    paint, sum(x$outlier & !off), sum(!hidden), rbind(view$extent, named),
    ringed = far_note(sum(off), "row", sum(hidden), " on no lineage")
  )
  invisible(x)
}

#' @rdname plot.midline_assignment
#' @export
plot.midline_tree <- function(x, ...) {
  draw_tree(x, NULL, ...)
  invisible(x)
}

#' @rdname plot.midline_assignment
#' @export
lines.midline_tree <- function(x, show = 1:2, ...) {
  for (curve in x$curves) lines(curve, show, ...)
  invisible(x)
}

#' @rdname plot.midline_assignment
#' @export
lines.midline_assignment <- lines.midline_tree

branched_scene <- function(result, show) {
  rows <- sample_rows(stats::complete.cases(result$data))
  data <- result$data[rows, , drop = FALSE]
  outlier <- result$outlier[rows]
  vertices <- lapply(result$curves, curve_vertices)
  typical <- if (sum(!outlier) > 2) data[!outlier, , drop = FALSE] else do.call(rbind, vertices)
  view <- plane(result$curves[[1]], typical, show)
  if (ncol(data) == 1) {
    # A row on no lineage has no position to be drawn at, so it lies along the axis.
    view$place <- function(x) cbind(x, pmax(predict(result, x)$mean_position, 0, na.rm = TRUE))
  }
  fill_scene(view, rows, data, outlier, vertices)
}

# Rows on no lineage are drawn up to this many times the trees' extent away. Farther ones would
# shrink the trees to a dot.
farthest_island <- 3

with_islands <- function(view, off) {
  box <- apply(view$extent, 2, range)
  margin <- farthest_island * max(box[2, ] - box[1, ])
  beside <- colSums(t(view$at) < box[1, ] - margin | t(view$at) > box[2, ] + margin) == 0
  shown <- off[view$rows] & beside
  view$near <- view$near | shown
  view$extent <- rbind(view$extent, view$at[shown, , drop = FALSE])
  view
}

titled <- function(values, title) structure(values, title = title)

lineage_color <- function(result, color, lineage) {
  if (!is.null(lineage)) {
    if (!is.null(color)) refuse("lineage colours the rows, so leave out color.")
    number <- one_lineage(lineage, result$tree, "lineage")
    return(titled(result$position[, number], paste("position on", names(result$paths)[number])))
  }
  if (is.null(color)) color <- if (is.null(result$clusters)) "position" else "cluster"
  if (identical(color, "position")) return(titled(result$mean_position, "position"))
  if (!identical(color, "cluster")) return(as_color(color, length(result$distance)))
  if (is.null(result$clusters)) {
    refuse("rows that were placed have no cluster. To colour by labels, pass them as color.")
  }
  result$clusters
}

# `paths` are named by their leaves.
draw_lineages <- function(paths, tree, colours) {
  roots <- vapply(tree$paths[names(paths)], `[`, "", 1)
  trees <- lapply(split(paths, roots), from_one_start)
  paths <- do.call(c, unname(trees))[names(paths)]
  for (path in paths) graphics::lines(path, lwd = 5, col = "white")
  for (k in seq_along(paths)) graphics::lines(paths[[k]], lwd = 2.5, col = colours[k])
  for (trunk in unlist(lapply(trees, shared_stretches), FALSE)) graphics::lines(trunk, lwd = 3)
  draw_starts(lapply(trees, function(own) own[[1]][1, ]))
}

# In an embedding, lineages that part at their root begin a little apart, and often behind it.
# Each is joined to their mean start where its first quarter comes nearest.
from_one_start <- function(paths) {
  starts <- unique(do.call(rbind, lapply(paths, utils::head, 1)))
  if (nrow(starts) == 1) return(paths)
  root <- colMeans(starts)
  lapply(paths, function(path) {
    early <- utils::head(path, ceiling(nrow(path) / 4))
    rbind(root, path[which.min(colSums((t(early) - root)^2)):nrow(path), ], deparse.level = 0)
  })
}

# Paths closer than this are drawn as one line. It is about a line's width.
touching_inches <- 0.02

# For each path of one tree but the first, its beginning as far as it runs along an earlier one.
shared_stretches <- function(paths) {
  inches <- lapply(paths, function(path) unname(t(t(path) / graphics::xyinch())))
  lapply(seq_along(paths)[-1], function(k) {
    shared <- vapply(inches[seq_len(k - 1)], function(other) {
      squared <- project_to_curve(inches[[k]], other, stretch = 0)$dist_ind
      sum(cumprod(squared < touching_inches^2))
    }, 0)
    paths[[k]][seq_len(max(shared)), , drop = FALSE]
  })
}

# Returns points on the names, for the legend to avoid.
name_ends <- function(paths, colours) {
  do.call(rbind, Map(function(path, name, colour) {
    end <- path[nrow(path), ]
    heading <- (end - path[floor(0.9 * nrow(path)), ]) / graphics::xyinch()
    heading <- heading / max(abs(heading), .Machine$double.xmin)
    half <- drop(text_size(name, 0.8)) / 2
    centre <- end + heading * (half + graphics::xyinch(0.05))
    boxed_text(rbind(centre), name, cex = 0.8, font = 2, col = colour)
    graphics::points(end[1], end[2], pch = 16, cex = 0.8, col = colour)
    rbind(centre - half, centre, centre + half)
  }, paths, names(paths), colours))
}

text_size <- function(text, cex) {
  cbind(graphics::strwidth(text, cex = cex), graphics::strheight(text, cex = cex))
}

# Text at the rows of `at`, which stays legible over points and lines.
boxed_text <- function(at, text, cex, ...) {
  half <- t(t(text_size(text, cex)) / 2 + graphics::xyinch(0.025))
  low <- at - half
  high <- at + half
  graphics::rect(low[, 1], low[, 2], high[, 1], high[, 2], col = "white", border = NA, xpd = TRUE)
  graphics::text(at[, 1], at[, 2], text, cex = cex, xpd = TRUE, ...)
}
