#' Draw a fit or a curve
#'
#' Draws the rows, coloured by position, and the curve with a dot at its start. More than two
#' columns are drawn on their two leading components. Past 30,000 rows it draws a fixed sample.
#' Outliers are crosses, and very far ones are only counted in the legend.
#'
#' @param x A result of [fit_curve()], or a [curve][midline_curve].
#' @param color Numbers or labels for the rows, or one colour. Position by default.
#' @param lines Join rows, at most 2,000, to their nearest points. On by default up to 300 rows.
#' @param show Two columns to draw in place of the components, by name or number. `lines()` draws
#'   the first two by default.
#' @param embedding Other coordinates of the same rows, such as UMAP's, to draw in. The curve is
#'   carried there by [embed_curve()]. `show` picks two of its columns, by default the first.
#' @param ... Graphical parameters, for [plot.default()] or [lines()].
#' @return `x`, invisibly.
#' @examples
#' fit <- fit_curve(iris[1:4])
#' plot(fit)
#' plot(fit, color = iris$Species, show = c("Petal.Length", "Sepal.Width"), lines = FALSE)
#' @export
plot.midline_fit <- function(x, color = NULL, lines = is.null(embedding) && nrow(x$data) <= 300,
                             show = NULL, embedding = NULL, ...) {
  lines <- as_flag(lines, "lines")
  if (lines && !is.null(embedding)) {
    refuse("rows have no nearest points in an embedding. Leave out lines.")
  }
  view <- if (is.null(embedding)) scene(x, show) else embedded_scene(x, embedding, show)
  rows <- view$rows
  paint <- if (is.null(color) || identical(color, "position")) {
    colouring(x$position, rows, "position")
  } else {
    colouring(as_color(color, length(x$position)), rows, attr(color, "title"))
  }

  open_plot(view$extent, view, ...)
  if (lines) {
    joined <- spread_sample(which(view$near), 2000)
    feet <- curve_at(x, x$position[rows[joined]])
    whiskers(view$at[joined, , drop = FALSE], view$place(feet), col = "grey80")
  }
  thin <- is.null(embedding) && is_thin(x, view)
  draw_rows(view, paint, x$outlier, small = thin)
  draw_paths(view$paths, thin)
  if (thin || is_travelled(x)) draw_arrows(view$paths[[1]])
  draw_legend(paint, sum(x$outlier), sum(!view$near), view$extent)
  invisible(x)
}

#' @rdname plot.midline_fit
#' @export
plot.midline_curve <- function(x, show = NULL, ...) {
  vertices <- curve_vertices(x)
  view <- plane(x, vertices, show)
  path <- view$place(vertices)
  open_plot(path, view, ...)
  draw_paths(list(path))
  invisible(x)
}

#' @rdname plot.midline_fit
#' @importFrom graphics lines points
#' @export
lines.midline_curve <- function(x, show = 1:2, ...) {
  graphics::lines(curve_vertices(x)[, shown_columns(as_curve(x), show)], ...)
  invisible(x)
}

#' @rdname plot.midline_fit
#' @export
lines.midline_fit <- lines.midline_curve

# Whether the rows lie so near to the curve that a halo would hide them.
is_thin <- function(fit, view) {
  extent <- apply(view$paths[[1]], 2, function(axis) diff(range(axis))) / view$unit
  stats::median(fit$distance, na.rm = TRUE) < 0.01 * max(extent)
}

is_travelled <- function(fit) !is.null(fit$options[["time"]]) || !is.null(fit$curve$lonlat)

# A fit's plane, with its rows and its curve.
scene <- function(fit, show) {
  rows <- sample_rows(!is.na(fit$position))
  data <- fit$data[rows, , drop = FALSE]
  data[is.na(data)] <- curve_at(fit, fit$position[rows])[is.na(data)]
  outlier <- fit$outlier[rows]
  view <- plane(fit$curve, data[!outlier, , drop = FALSE], show)
  fill_scene(view, rows, data, outlier, list(curve_vertices(fit)))
}

# The same in other coordinates, for a fit or for lineages.
embedded_scene <- function(result, embedding, show) {
  points <- as_points(embedding, "embedding")
  if (ncol(points) < 2) refuse("embedding must have at least two columns.")
  along <- positions_of(result)
  # A subset of the rows may have none on some lineage.
  if (along$branched) along <- some_lineages(along, colSums(along$weights) > 0)
  if (!ncol(along$position)) refuse("no row is on a lineage, so there is no curve to draw.")
  paths <- embedded_curves(along, points, NULL)
  space <- list(centre = numeric(ncol(points)), scale = rep(1, ncol(points)))
  space$columns <- column_names(points)
  view <- plane(space, NULL, if (is.null(show)) 1:2 else show)
  rows <- sample_rows(!is.na(result$distance) & stats::complete.cases(points))
  fill_scene(view, rows, points[rows, , drop = FALSE], result$outlier[rows], paths)
}

# Puts rows and curves in a plane. `near` is FALSE for very far outliers.
fill_scene <- function(view, rows, data, outlier, vertices) {
  at <- view$place(data)
  paths <- lapply(vertices, view$place)
  near <- is_near(at, rbind(do.call(rbind, paths), at[!outlier, , drop = FALSE]))
  extent <- rbind(at[near, , drop = FALSE], do.call(rbind, paths))
  c(view, list(rows = rows, at = at, paths = paths, near = near, extent = extent))
}

sample_rows <- function(usable) spread_sample(which(usable), 30000)

# Steps of the golden ratio follow no period in the rows, and leave R's random numbers alone.
spread_sample <- function(rows, most) {
  if (length(rows) <= most) return(rows)
  rows[unique(1 + floor((seq_len(most) * (sqrt(5) - 1) / 2) %% 1 * length(rows)))]
}

shown_columns <- function(curve, show) {
  count <- length(curve$centre)
  index <- if (is.character(show)) match(show, curve$columns) else match(show, seq_len(count))
  if (length(index) != 2 || anyNA(index)) {
    refuse("show must be two of the ", describe_columns(count, curve$columns), ".")
  }
  index
}

# How to draw points in two dimensions: a function, the axes' labels, the aspect ratio, and how far
# a distance of 1 reaches along each axis.
plane <- function(curve, typical, show) {
  count <- length(curve$centre)
  labels <- if (is.null(curve$columns)) paste("column", seq_len(count)) else curve$columns
  if (is.null(show) && count == 1) {
    place <- function(x) cbind(x, predict(curve, x)$position)
    return(list(place = place, labels = c(labels, "position"), asp = NA, unit = c(0, 0)))
  }
  if (is.null(show) && !is.null(curve$lonlat)) return(map_plane(curve, labels))
  if (!is.null(show) || count == 2) {
    index <- shown_columns(curve, if (is.null(show)) 1:2 else show)
    return(list(
      place = function(x) x[, index, drop = FALSE],
      labels = labels[index],
      asp = curve$scale[index[1]] / curve$scale[index[2]],
      unit = curve$scale[index]
    ))
  }
  sample <- typical[spread_sample(seq_len(nrow(typical)), 1000), , drop = FALSE]
  centre <- colMeans(sample)
  axes <- svd(scale(sample, centre, curve$scale), nu = 0, nv = 2)$v
  list(
    place = function(x) scale(x, centre, curve$scale) %*% axes,
    labels = c("component 1", "component 2"),
    asp = 1,
    unit = c(1, 1)
  )
}

# East across the page, with longitudes kept on one side of the date line.
map_plane <- function(curve, labels) {
  asp <- 1 / max(cospi(mean(curve_vertices(curve)[, curve$lonlat[2]]) / 180), 0.05)
  place <- function(x) {
    east <- x[, curve$lonlat[1]]
    cbind(east - 360 * round((east - curve$chart[1]) / 360), x[, curve$lonlat[2]])
  }
  list(place = place, labels = labels[curve$lonlat], asp = asp, unit = c(asp, 1) / 111195)
}

# Whether each point is within half the size of the box round `bulk` from that box.
is_near <- function(points, bulk) {
  box <- apply(bulk, 2, range)
  margin <- (box[2, ] - box[1, ]) / 2
  margin <- pmax(margin, max(margin) * (margin < 1e-6 * max(margin)))
  colSums(t(points) < box[1, ] - margin | t(points) > box[2, ] + margin) == 0
}

open_plot <- function(extent, view, xlab = view$labels[1], ylab = view$labels[2], asp = view$asp,
                      ...) {
  plot(apply(extent, 2, range), type = "n", xlab = xlab, ylab = ylab, asp = asp, ...)
}

draw_rows <- function(view, paint, outlier, ringed = FALSE, small = FALSE) {
  near <- view$near
  shapes <- replace(ifelse(outlier, 4, 16), ringed, 1)
  graphics::points(
    view$at[near, , drop = FALSE],
    col = paint$colours[near], pch = shapes[view$rows[near]],
    cex = if (length(view$rows) > (if (small) 300 else 3000)) 0.3 else 0.7
  )
}

draw_arrows <- function(path) {
  tails <- path[round((1:6 - 0.5) / 6 * nrow(path)), ]
  heads <- path[round((1:6 - 0.5) / 6 * nrow(path)) + 2, ]
  # Where the curve all but stands still in this plane, R warns and draws none.
  suppressWarnings(graphics::arrows(tails[, 1], tails[, 2], heads[, 1], heads[, 2], length = 0.08))
}

draw_paths <- function(paths, thin = FALSE) {
  # Every halo goes under every curve, or one would cut the others where they part.
  for (path in paths[!thin]) graphics::lines(path, lwd = 4, col = "white")
  for (path in paths) graphics::lines(path, lwd = if (thin) 0.6 else 2)
  draw_starts(lapply(paths, utils::head, 1))
}

draw_starts <- function(starts) {
  graphics::points(do.call(rbind, starts), pch = 21, bg = "black", col = "white", cex = 1.4)
}

is_colour <- function(text) is.matrix(try(grDevices::col2rgb(text), silent = TRUE))

as_color <- function(color, rows) {
  if (is_string(color) && !is_colour(color)) {
    refuse("color ", quoted(color), " is not a colour. Give one, or a value for each row.")
  }
  if (!is_string(color) && (!is.atomic(color) || length(color) != rows)) {
    refuse("color must be one colour, or a value for each of ", plural(rows, "row"), ".")
  }
  color
}

# The colours of the given rows, and a key to them: colours named by their labels.
colouring <- function(values, rows, title) {
  if (is_string(values)) return(list(colours = rep(values, length(rows))))
  if (is.numeric(values) && any(is.finite(values))) {
    span <- range(values, finite = TRUE)
    palette <- grDevices::hcl.colors(110, "viridis")[1:100]
    shade <- function(v) palette[findInterval(v, seq(span[1], span[2], length.out = 100))]
    colours <- shade(pmax(values[rows], span[1]))
    marks <- unique(seq(span[1], span[2], length.out = 4))
    key <- stats::setNames(shade(marks), format(zapsmall(marks), digits = 2, trim = TRUE))
  } else {
    # A factor's unused levels keep their colours, so that a subset is drawn like the whole.
    labels <- as.factor(values)
    key <- stats::setNames(label_colours(nlevels(labels)), levels(labels))
    colours <- key[as.integer(labels)[rows]]
    key <- key[tabulate(labels, length(key)) > 0]
  }
  list(colours = replace(colours, is.na(colours), "grey60"), key = key, title = title)
}

label_colours <- function(count) grDevices::hcl.colors(count, "Dark 3")

# Much darker than any of label_colours(), so that a lineage is never taken for a cluster.
# Hues a golden angle apart keep the first few distinct, however many follow.
lineage_colours <- function(count) grDevices::hcl(255 + 137.5 * (seq_len(count) - 1), 75, 32)

draw_legend <- function(paint, outliers, hidden, drawn, ringed = NULL) {
  key <- if (length(paint$key) <= 20) paint$key
  crossed <- far_note(outliers, "outlier", hidden)
  notes <- c(crossed, ringed)
  if (!length(key) && !length(notes)) return()
  corner_legend(
    drawn,
    legend = c(names(key), notes), col = c(key, rep("grey30", length(notes))),
    pch = rep(c(16, 4, 1), lengths(list(key, crossed, ringed))), title = paint$title
  )
}

far_note <- function(count, noun, hidden, where = NULL) {
  if (count) paste0(plural(count, noun), where, if (hidden) ", far ones not shown")
}

# A legend in the corner where it hides the fewest of the points `drawn`.
corner_legend <- function(drawn, ...) {
  legend_at <- function(corner, plot) {
    graphics::legend(corner, ..., bty = "n", cex = 0.8, plot = plot)$rect
  }
  covered <- function(corner) {
    box <- legend_at(corner, plot = FALSE)
    sum(
      abs(drawn[, 1] - box$left - box$w / 2) < box$w / 2 &
        abs(drawn[, 2] - box$top + box$h / 2) < box$h / 2
    )
  }
  corners <- c("topright", "topleft", "bottomright", "bottomleft")
  legend_at(corners[which.min(vapply(corners, covered, 0))], plot = TRUE)
}
