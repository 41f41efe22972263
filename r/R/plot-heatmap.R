#' @rdname plot_trend
#' @export
plot.midline_trends <- function(x, which = NULL, count = 50, fdr = 0.05, position = NULL,
                                color = NULL, groups = NULL, ...) {
  each <- each_trends(x)
  index <- if (is.null(which)) ranked(each, count, fdr) else chosen_features(which, each[[1]])
  if (is.null(color) && inherits(position, "midline_lineages")) color <- position$clusters
  strip <- if (!is.null(color)) {
    if (is.null(position)) refuse("color needs position too, as it was given to trends().")
    cluster_strip(each, rows_by_side(positions_of(position), each, groups), color)
  }
  invisible(draw_heatmap(each, index, strip, ...))
}

#' @rdname plot_trend
#' @export
plot.midline_trend_list <- plot.midline_trends

# Each feature goes by its peak on the lineage where it is highest.
by_peak <- function(each, index) {
  gather <- function(take) do.call(cbind, lapply(each, take))
  heights <- gather(function(found) apply(found$fitted[, index, drop = FALSE], 2, max))
  peaks <- gather(function(found) found$peak[index])
  index[order(peaks[cbind(seq_along(index), max.col(heights, "first"))])]
}

scaled_trends <- function(each, index) {
  values <- lapply(each, function(found) found$fitted[, index, drop = FALSE])
  span <- apply(do.call(rbind, values), 2, range)
  lapply(values, scale, span[1, ], pmax(span[2, ] - span[1, ], .Machine$double.xmin))
}

# For each side, the colour of the commonest label in each stretch of position; and a key to them.
cluster_strip <- function(each, sides, clusters) {
  clusters <- per_row_values(clusters, "color", sides$position)
  if (!is.factor(clusters)) clusters <- as_labels(clusters)
  palette <- stats::setNames(label_colours(nlevels(clusters)), levels(clusters))
  commonest <- lapply(seq_along(each), function(k) {
    on <- sides$weights[, k] > 0 & !is.na(clusters)
    if (!any(on)) return(NA_integer_)
    # A stretch needs some rows, or the strip flickers.
    count <- min(50, ceiling(sum(on) / 10))
    edges <- seq(min(each[[k]]$grid), max(each[[k]]$grid), length.out = count + 1)
    stretch <- factor(findInterval(sides$position[on, k], edges, all.inside = TRUE), seq_len(count))
    totals <- tapply(sides$weights[on, k], list(stretch, clusters[on]), sum, default = 0)
    replace(max.col(totals, "first"), rowSums(totals) == 0, NA)
  })
  list(
    colours = lapply(commonest, function(codes) unname(palette[codes])),
    key = palette[sort(unique(unlist(commonest)))]
  )
}

# One plot holds every side and the keys, so that it can be a panel of a larger figure. Returns the
# features in the order drawn.
draw_heatmap <- function(each, index, strip, xlab = "position", ylab = "", ...) {
  if (!length(index)) refuse("there is no feature to draw. Raise fdr, or name some.")
  index <- by_peak(each, index)
  values <- scaled_trends(each, index)
  labels <- feature_labels(each[[1]], index)
  count <- length(labels)
  cex <- min(0.8, graphics::par("pin")[2] / count / graphics::par("csi") * 1.1)
  named <- cex >= 0.3
  room <- if (named) max(graphics::strwidth(labels, "inches", cex)) + 0.3 else 0
  key_room <- max(0, graphics::strwidth(names(strip$key), "inches", 0.8) + 0.35)
  room <- pmin(c(0, room, 0, 0.6 + key_room), graphics::par("fin")[1] / 3)
  old <- graphics::par(mai = pmax(graphics::par("mai"), room))
  on.exit(graphics::par(old))

  widths <- vapply(each, function(found) diff(range(found$grid)), 0)
  gap <- 0.04 * sum(widths)
  lefts <- cumsum(c(0, widths + gap))
  right <- lefts[length(lefts)]
  plot(
    c(0, right + gap), c(0, count * if (is.null(strip)) 1 else 1.06),
    type = "n", axes = FALSE, xaxs = "i", yaxs = "i", xlab = xlab, ylab = ylab, ...
  )
  for (k in seq_along(each)) {
    draw_shades(t(values[[k]]), lefts[k], lefts[k] + widths[k], 0, count)
    if (!is.null(strip)) {
      draw_cells(rbind(strip$colours[[k]]), lefts[k], lefts[k] + widths[k], 1.015 * count,
                 1.06 * count)
    }
    grid <- each[[k]]$grid
    ticks <- pretty(grid, max(2, 6 %/% length(each)))
    ticks <- ticks[ticks >= grid[1] - 0.01 * widths[k] & ticks <= max(grid)]
    graphics::axis(1, lefts[k] + ticks - grid[1], ticks, cex.axis = 0.8, xpd = TRUE)
    if (!is.null(names(each))) {
      middle <- lefts[k] + widths[k] / 2
      graphics::mtext(names(each)[k], at = middle, line = 0.3, cex = graphics::par("cex"))
    }
  }
  if (named) {
    graphics::mtext(labels, 2, line = 0.4, at = count:1 - 0.5, las = 1,
                    cex = cex * graphics::par("cex"))
  }
  draw_shades(cbind(seq(1, 0, length.out = 100)), right, right + gap, 0.3 * count, 0.7 * count)
  graphics::axis(4, c(0.3, 0.7) * count, c("low", "high"), las = 1, lwd = 0, line = -0.6,
                 cex.axis = 0.8)
  if (length(strip$key)) {
    graphics::legend(
      right + gap + graphics::xinch(0.45), 1.06 * count, names(strip$key),
      fill = strip$key, border = NA, bty = "n", cex = 0.8, xpd = NA
    )
  }
  index
}

draw_shades <- function(shares, ...) {
  shades <- grDevices::hcl.colors(100, "viridis")[1 + round(99 * shares)]
  draw_cells(matrix(shades, nrow(shares)), ...)
}

draw_cells <- function(colours, left, right, bottom, top) {
  picture <- grDevices::as.raster(replace(colours, is.na(colours), "white"))
  graphics::rasterImage(picture, left, bottom, right, top, interpolate = FALSE)
}
