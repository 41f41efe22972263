# The tree of clusters, with the support of its edges.

rival_colour <- "firebrick"

strong_rivals <- function(rivals, min_support) {
  if (as_number(min_support, "min_support") < 0 || min_support > 1) {
    refuse("min_support must be between 0 and 1, such as 0.05 for 5%.")
  }
  if (!is.null(rivals)) utils::head(rivals[rivals$support >= min_support, ], 8)
}

draw_tree <- function(tree, rivals, ...) {
  joined <- tree_layout(tree)
  off <- off_the_tree(tree)
  places <- rbind(joined, places_beneath(joined, off))
  crowded <- nrow(places) > 25
  cex <- if (crowded) 0.55 else 0.8
  from <- places[match(tree$edges$source, rownames(places)), , drop = FALSE]
  to <- places[match(tree$edges$target, rownames(places)), , drop = FALSE]
  support <- tree$edges$support
  middles <- (from + to) / 2

  frame <- apply(places, 2, range) + cbind(c(-0.4, 0.4), c(-0.6, 0.6))
  open_plot(frame, list(labels = c("", ""), asp = NA), axes = FALSE, ...)
  width <- ifelse(is.na(support), 2, 0.7 + 3.3 * support)
  graphics::segments(from[, 1], from[, 2], to[, 1], to[, 2], lwd = width)
  taken <- rbind(places, middles)
  for (k in seq_len(NROW(rivals))) {
    taken <- rbind(taken, draw_rival(rivals[k, ], places, taken, cex))
  }
  told <- which(support < 1 | (support == 1 & !crowded))
  if (length(told)) boxed_text(middles[told, , drop = FALSE], percent(support[told]), cex)

  colours <- label_colours(length(tree$labels))[match(rownames(places), tree$labels)]
  shapes <- rep(21:22, c(nrow(joined), length(off)))
  graphics::points(places, pch = shapes, bg = colours, col = "white",
                   cex = if (crowded) 1.3 else 2.8)
  graphics::text(places, rownames(places), pos = 1, offset = if (crowded) 0.5 else 0.9, cex = cex,
                 xpd = TRUE)
  keyed <- c(any(!is.na(support)), NROW(rivals) > 0, length(off) > 0)
  if (any(keyed)) {
    graphics::legend(
      "bottom", c("edge, with its share of the resamples", "rival edge", "off the tree")[keyed],
      col = c("black", rival_colour, "black")[keyed], lty = c(1, 2, 0)[keyed],
      pch = c(NA, NA, 15)[keyed], lwd = 2, bty = "n", cex = 0.8, inset = -0.12, xpd = NA
    )
  }
}

# Places in rows under the trees.
places_beneath <- function(joined, labels) {
  across <- max(max(joined[, 1]), 4, floor(sqrt(length(labels))))
  index <- seq_along(labels) - 1
  `rownames<-`(cbind(1 + index %% across, min(joined[, 2]) - 1 - index %/% across), labels)
}

# Depth, and the mean level of the leaves beyond. Sorted paths keep edges from crossing.
tree_layout <- function(tree) {
  steps <- indexed_tree(tree)$paths
  keys <- vapply(steps, function(path) paste(sprintf("%09d", path), collapse = ""), "")
  steps <- steps[order(keys, method = "radix")]
  visits <- cbind(sequence(lengths(steps)), -rep(seq_along(steps), lengths(steps)), 1)
  sums <- rowsum(visits, unlist(steps))
  rownames(sums) <- tree$labels[as.integer(rownames(sums))]
  sums[, 1:2, drop = FALSE] / sums[, 3]
}

# An arc, bent so that its label keeps clear of the points in `taken`. Returns that place.
draw_rival <- function(edge, places, taken, cex) {
  start <- places[match(edge$source, rownames(places)), ]
  step <- places[match(edge$target, rownames(places)), ] - start
  bulges <- c(0.25, -0.25, 0.4, -0.4) %o% c(step[2], -step[1]) / sqrt(sum(step^2))
  room <- apply(bulges, 1, function(bulge) min(colSums((t(taken) - start - step / 2 - bulge)^2)))
  bulge <- bulges[which.max(pmin(room, 0.35^2)), ]
  share <- seq(0, 1, length.out = 31)
  arc <- t(start + step %o% share + bulge %o% (4 * share * (1 - share)))
  graphics::lines(arc, col = rival_colour, lty = 2, lwd = 1 + 3 * edge$support)
  boxed_text(arc[16, , drop = FALSE], percent(edge$support), cex, col = rival_colour)
  arc[16, ]
}
