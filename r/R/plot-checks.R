#' Draw a diagnosis or a bootstrap
#'
#' A diagnosis is drawn as the fit and its rivals over the rows. A bootstrap is drawn as the band
#' round the curve, or as each row's interval about its position. For lineages, a diagnosis is
#' drawn as one of the plausible trees over the rows, and a bootstrap as the intervals.
#'
#' @param x A result of [diagnose()] or [bootstrap()].
#' @param which For a diagnosis, `"starts"` draws the best-scoring curve of up to six other groups,
#'   and `"smoothing"` the curve under each penalty. For a bootstrap, `"band"`, or `"intervals"` for
#'   up to 2,000 rows.
#' @param rival For lineages, the number of the rival to draw. 0 is the fitted tree.
#' @inheritParams bootstrap
#' @inheritParams plot.midline_fit
#' @param ... Graphical parameters, for [plot.default()].
#' @return `x`, invisibly.
#' @examples
#' fit <- fit_curve(iris[1:4])
#' plot(diagnose(fit), "smoothing")
#' plot(bootstrap(fit, replicates = 50))
#' @export
plot.midline_diagnosis <- function(x, which = "starts", show = NULL, ...) {
  rivals <- x[[as_choice(which, "which", c("starts", "smoothing"))]]
  if (which == "starts") {
    rivals <- rivals[order(rivals$score), ]
    rivals <- utils::head(rivals[rivals$group != 0 & !duplicated(rivals$group), ], 6)
    labels <- sprintf("%s, score %.2f", c("fit", rivals$name), c(x$starts$score[1], rivals$score))
    colours <- grDevices::hcl.colors(nrow(rivals), "Dark 3")
  } else {
    rivals <- rivals[rivals$name != "fit", ]
    labels <- sprintf("%sdf %.1f", c("fit, ", rep("", nrow(rivals))), c(x$fit$df, rivals$df))
    colours <- grDevices::hcl.colors(nrow(rivals), "Zissou 1")
  }
  view <- scene(x$fit, show)
  paths <- lapply(rivals$curve, function(curve) view$place(curve_vertices(curve)))
  open_plot(view$extent, view, ...)
  draw_backdrop(view)
  for (k in seq_along(paths)) graphics::lines(paths[[k]], col = colours[k], lwd = 1.5)
  draw_paths(view$paths)
  corner_legend(view$extent, legend = labels, col = c("black", colours), lwd = 2)
  invisible(x)
}

#' @rdname plot.midline_diagnosis
#' @export
plot.midline_bootstrap <- function(x, which = "band", level = 0.9, show = NULL, ...) {
  if (as_choice(which, "which", c("band", "intervals")) == "band") {
    draw_band(x, level, show, ...)
  } else {
    draw_intervals(x, x$fit$position, level, ...)
  }
  invisible(x)
}

#' @rdname plot.midline_diagnosis
#' @export
plot.midline_tree_diagnosis <- function(x, rival = min(1, nrow(x$trees) - 1), ...) {
  tree <- x$trees$tree[[as_count(rival, "rival", most = nrow(x$trees) - 1) + 1]]
  plot(predict(tree, x$fit$data, missing = x$fit$options$missing), ...)
  invisible(x)
}

#' @rdname plot.midline_diagnosis
#' @export
plot.midline_tree_bootstrap <- function(x, which = "intervals", level = 0.9, ...) {
  as_choice(which, "which", "intervals")
  draw_intervals(x, x$fit$mean_position, level, ...)
  invisible(x)
}

draw_backdrop <- function(view) {
  size <- if (length(view$rows) > 3000) 0.3 else 0.6
  graphics::points(view$at[view$near, , drop = FALSE], col = "grey65", pch = 16, cex = size)
}

# The shadow of a tube is the union of a disc at each position.
draw_band <- function(refits, level, show, ...) {
  tube <- band(refits, level)
  view <- scene(refits$fit, show)
  along <- seq(0, max(tube$position), length.out = 2000)
  radius <- stats::approx(tube$position, tube$radius, along)$y
  centre <- view$place(curve_at(refits$fit, along))
  angle <- c(seq(0, 2 * pi, length.out = 24), NA)
  outline <- cbind(
    rep(centre[, 1], each = length(angle)) + c(outer(cos(angle), radius * view$unit[1])),
    rep(centre[, 2], each = length(angle)) + c(outer(sin(angle), radius * view$unit[2]))
  )
  open_plot(rbind(view$extent, stats::na.omit(outline)), view, ...)
  graphics::polygon(outline, col = "lightskyblue", border = NA)
  draw_backdrop(view)
  graphics::lines(view$paths[[1]])
  corner_legend(view$extent, legend = sprintf("%g%% band", 100 * level), fill = "lightskyblue")
}

draw_intervals <- function(refits, position, level, ...) {
  rows <- spread_sample(which(!is.na(position)), 2000)
  position <- position[rows]
  reach <- interval(refits, level, refits$fit$data[rows, , drop = FALSE]) - position
  labels <- c("position", sprintf("%g%% interval, less the position", 100 * level))
  open_plot(cbind(position, c(reach)), list(labels = labels, asp = NA), ...)
  graphics::segments(position, reach[, 1], position, reach[, 2], col = "steelblue")
  graphics::abline(h = 0)
}
