#' Draw trends
#'
#' `plot()` draws a heat map with a row for each feature, ordered by peak and scaled from its lowest
#' value to its highest. Lineages stand side by side, on one scale for each feature.
#'
#' `plot_trend()` draws a panel for each feature, with the rows' values and its trend on each
#' lineage. Past 5,000 rows it draws a fixed sample.
#'
#' @param x,trends A result of [trends()].
#' @param position,features,transposed As they were given to [trends()].
#' @param which Features, as names, numbers or a mask; at most 25 for `plot_trend()`. By default the
#'   clearest: 6 for `plot_trend()`, and otherwise as `count` and `fdr` say.
#' @param count,fdr The most features to draw, and their greatest q-value.
#' @param ... Graphical parameters, for [plot.default()].
#' @return The numbers of the features in the order drawn, invisibly.
#' @examples
#' set.seed(1)
#' time <- runif(300)
#' genes <- sapply(runif(20), function(peak) rpois(300, 6 * exp(-30 * (time - peak)^2)))
#' colnames(genes) <- paste0("gene", 1:20)
#' found <- trends(time, genes)
#' plot(found)
#' plot_trend(time, genes, found, c("gene1", "gene2"))
#' @export
plot_trend <- function(position, features, trends, which = NULL, transposed = FALSE, ...) {
  each <- each_trends(trends)
  rows <- positions_of(position)
  features <- features_of(features, as_flag(transposed, "transposed"))
  check_feature_rows(features, rows$position)
  known <- each[[1]]
  if (features$count != length(known$peak)) {
    refuse(
      "there are ", plural(features$count, "feature"), " for ", plural(length(known$peak), "trend"),
      ". Pass the features that trends() was given."
    )
  }
  check_order(features$names, "features", known$names, "trends")
  index <- if (is.null(which)) ranked(each, 6, 1) else chosen_features(which, known)
  draw_trends(each, index, rows, function(j) feature_values(features, j), ...)
  invisible(index)
}

#' @rdname plot_trend
#' @export
plot.midline_trends <- function(x, which = NULL, count = 50, fdr = 0.05, ...) {
  each <- each_trends(x)
  index <- if (is.null(which)) ranked(each, count, fdr) else chosen_features(which, each[[1]])
  if (!length(index)) {
    refuse("there is no feature to draw. Raise fdr, or name some with which.")
  }
  index <- by_peak(each, index)
  draw_heatmap(each, scaled_trends(each, index), feature_labels(each[[1]], index), ...)
  invisible(index)
}

#' @rdname plot_trend
#' @export
plot.midline_trend_list <- plot.midline_trends

feature_labels <- function(found, index) {
  if (is.null(found$names)) paste("feature", index) else found$names[index]
}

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

# One plot holds every lineage and the key, so that it can be a panel of a larger figure.
draw_heatmap <- function(each, values, labels, xlab = "position", ylab = "", ...) {
  count <- length(labels)
  cex <- min(0.8, graphics::par("pin")[2] / count / graphics::par("csi") * 1.1)
  named <- cex >= 0.3
  room <- if (named) max(graphics::strwidth(labels, "inches", cex)) + 0.3 else 0
  margins <- graphics::par("mai")
  old <- graphics::par(
    mai = pmax(margins, c(0, min(room, graphics::par("fin")[1] / 3), 0, 0.6))
  )
  on.exit(graphics::par(old))

  widths <- vapply(each, function(found) diff(range(found$grid)), 0)
  gap <- 0.04 * sum(widths)
  lefts <- cumsum(c(0, widths + gap))
  right <- lefts[length(lefts)]
  plot(
    c(0, right + gap), c(0, count),
    type = "n", axes = FALSE, xaxs = "i", yaxs = "i", xlab = xlab, ylab = ylab, ...
  )
  for (k in seq_along(each)) {
    draw_shades(t(values[[k]]), lefts[k], lefts[k] + widths[k], 0, count)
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
}

draw_shades <- function(shares, left, right, bottom, top) {
  shades <- grDevices::hcl.colors(100, "viridis")[1 + round(99 * shares)]
  picture <- grDevices::as.raster(matrix(shades, nrow(shares)))
  graphics::rasterImage(picture, left, bottom, right, top, interpolate = FALSE)
}

# `values_of` gives one feature's value in every row.
draw_trends <- function(each, index, rows, values_of, ...) {
  if (!length(index) %in% 1:25) refuse("choose from 1 to 25 features, not ", length(index), ".")
  dots <- trend_dots(rows, names(each))
  if (length(index) > 1) {
    old <- graphics::par(c("mfrow", "cex", "mar", "mgp"))
    on.exit(graphics::par(old))
    graphics::par(
      mfrow = grDevices::n2mfrow(length(index)), mar = c(3, 3, 2, 1) + 0.1, mgp = c(1.9, 0.6, 0)
    )
  }
  for (j in index) draw_trend(each, j, dots, values_of(j)[dots$row], keyed = j == index[1], ...)
}

# The rows to draw, each once, on the lineage that it belongs to most. One that several share
# has no lineage.
trend_dots <- function(rows, labels) {
  kept <- 1
  if (rows$branched) {
    kept <- match(labels, lineage_labels(colnames(rows$position), ncol(rows$position)))
  }
  if (!length(kept) || anyNA(kept) || (length(labels) > 1 && !rows$branched)) {
    refuse("position and trends are not of the same lineages. Pass what trends() was given.")
  }
  position <- rows$position[, kept, drop = FALSE]
  weights <- 1 - is.na(position)
  if (!is.null(rows$weights)) weights <- weights * rows$weights[, kept, drop = FALSE]
  row <- spread_sample(which(rowSums(weights) > 0), 5000)
  weights <- weights[row, , drop = FALSE]
  lineage <- max.col(weights, "first")
  shared <- rowSums(weights > 0.5) > 1
  list(row = row, position = position[cbind(row, lineage)], lineage = replace(lineage, shared, NA))
}

draw_trend <- function(each, j, dots, values, keyed, xlab = "position", ylab = "value",
                       main = feature_labels(each[[1]], j), ...) {
  several <- length(each) > 1
  colours <- if (several) label_colours(length(each)) else "black"
  period <- each[[1]]$period
  at <- cbind(if (is.null(period)) dots$position else dots$position %% period, values)
  curves <- lapply(each, function(found) cbind(found$grid, found$fitted[, j]))
  extent <- rbind(at[is.finite(values), , drop = FALSE], do.call(rbind, curves))
  plot(apply(extent, 2, range), type = "n", xlab = xlab, ylab = ylab, main = main, ...)
  tints <- if (several) grDevices::hcl.colors(length(each), "Pastel 1")[dots$lineage] else NA
  graphics::points(at, pch = 16, cex = 0.5, col = replace(tints, is.na(tints), "grey75"))
  for (k in seq_along(each)) graphics::lines(curves[[k]], col = colours[k], lwd = 2.5)
  if (several && keyed) corner_legend(extent, legend = names(each), col = colours, lwd = 2.5)
}
