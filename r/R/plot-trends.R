#' Draw trends
#'
#' `plot()` draws a heat map with a row for each feature, ordered by peak and scaled from its lowest
#' value to its highest. Lineages or groups stand side by side, on one scale for each feature.
#' Given `position` and `color`, a strip above shows the commonest label along the way.
#'
#' `plot_trend()` draws a panel for each feature, with the rows' values and its trend and
#' [band][top_features] on each lineage or group. The values are not adjusted for covariates. Past
#' 5,000 rows it draws a fixed sample.
#'
#' @param x,trends A result of [trends()].
#' @param position,features,transposed,groups As they were given to [trends()].
#' @param color A label for each row, such as its cell type. By default the clusters of
#'   `position`, if it is a result of [lineages()].
#' @param level The confidence level of the bands. `NULL` draws none.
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
#' plot(found, position = time, color = ifelse(time < 0.4, "young", "old"))
#' plot_trend(time, genes, found, c("gene1", "gene2"))
#' @export
plot_trend <- function(position, features, trends, which = NULL, transposed = FALSE,
                       groups = NULL, level = 0.95, ...) {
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
  sides <- rows_by_side(rows, each, groups)
  draw_trends(each, index, sides, level, function(j) feature_values(features, j), ...)
  invisible(index)
}

# `values_of` gives one feature's value in every row.
draw_trends <- function(each, index, sides, level, values_of, ...) {
  if (!length(index) %in% 1:25) refuse("choose from 1 to 25 features, not ", length(index), ".")
  dots <- trend_dots(sides)
  if (length(index) > 1) {
    old <- graphics::par(c("mfrow", "cex", "mar", "mgp"))
    on.exit(graphics::par(old))
    graphics::par(
      mfrow = grDevices::n2mfrow(length(index)), mar = c(3, 3, 2, 1) + 0.1, mgp = c(1.9, 0.6, 0)
    )
  }
  for (j in index) {
    at <- cbind(dots$position, values_of(j)[dots$row])
    bands <- lapply(each, band_outline, j, level)
    draw_trend(each, j, at, dots$colour, bands, sides$colours, keyed = j == index[1], ...)
  }
}

# The rows to draw, each once, in a tint of the side that it belongs to most. One that several share
# is grey.
trend_dots <- function(sides) {
  row <- spread_sample(which(rowSums(sides$weights) > 0), 5000)
  weights <- sides$weights[row, , drop = FALSE]
  side <- max.col(weights, "first")
  shared <- ncol(weights) == 1 | rowSums(weights > 0.5 * weights[cbind(seq_along(row), side)]) > 1
  tints <- vapply(sides$colours, function(dark) grDevices::colorRampPalette(c(dark, "white"))(4)[3],
                  "")
  list(
    row = row, position = sides$position[cbind(row, side)],
    colour = replace(tints[side], shared, "grey75")
  )
}

# What midline 0.1 stored has no band.
band_outline <- function(found, j, level) {
  if (is.null(level) || is.null(found$standard_error)) return(NULL)
  edges <- confint(found, j, level)
  cbind(c(found$grid, rev(found$grid)), c(edges$lower, rev(edges$upper)))
}

draw_trend <- function(each, j, at, tints, bands, colours, keyed, xlab = "position", ylab = "value",
                       main = feature_labels(each[[1]], j), ...) {
  curves <- lapply(each, function(found) cbind(found$grid, found$fitted[, j]))
  extent <- do.call(rbind, c(list(at), curves, bands))
  extent <- extent[is.finite(extent[, 2]), , drop = FALSE]
  plot(apply(extent, 2, range), type = "n", xlab = xlab, ylab = ylab, main = main, ...)
  graphics::points(at, pch = 16, cex = 0.5, col = tints)
  for (k in which(lengths(bands) > 0)) {
    graphics::polygon(bands[[k]], col = grDevices::adjustcolor(colours[k], 0.3), border = NA)
  }
  for (k in seq_along(each)) graphics::lines(curves[[k]], col = colours[k], lwd = 2)
  if (length(each) > 1 && keyed) corner_legend(extent, legend = names(each), col = colours, lwd = 2)
}
