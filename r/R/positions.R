# The forms in which trends() and embed_curve() take positions.

# `position` and `weights` have a column for each lineage, or one for a single curve. The given
# `weights` multiply those of a fit or of lineages.
positions_of <- function(source, weights = NULL, period = NULL) {
  own <- own_positions(source)
  position <- own$position
  if (!is.numeric(position) || length(dim(position)) > 2 || !NCOL(position)) {
    refuse(
      "position must be numbers, a matrix with a column for each lineage, or a result of ",
      "fit_curve(), lineages() or predict(), not ", class(source)[1], "."
    )
  }
  branched <- is.matrix(position)
  position <- as_points(as.matrix(position), "position")
  if (!is.null(weights)) {
    count <- if (identical(dim(weights), dim(position))) length(position) else nrow(position)
    check_order(rownames(as.matrix(weights)), "weights", rownames(position), "position")
    weights <- array(as_weights(weights, count), dim(position))
    own$weights <- if (is.null(own$weights)) weights else own$weights * weights
  }
  list(
    position = position,
    weights = unless_null(own$weights, as_points, "weights"),
    period = if (is.null(period)) own$period else as_number(period, "period"),
    branched = branched
  )
}

own_positions <- function(source) {
  if (inherits(source, "midline_assignment")) {
    given <- if (is.null(source$row_weights)) 1 else source$row_weights
    return(list(position = source$position, weights = source$weights * given))
  }
  if (inherits(source, "midline_fit")) {
    weights <- unless_null(source$weights, as.matrix)
    return(list(position = source$position, weights = weights, period = period_of(source$curve)))
  }
  if (is.data.frame(source) && all(c("position", "projected") %in% names(source))) {
    position <- stats::setNames(source$position, rownames(source$projected))
    return(list(position = position, period = attr(source, "period")))
  }
  list(position = source)
}

some_lineages <- function(rows, kept) {
  rows$position <- rows$position[, kept, drop = FALSE]
  if (!is.null(rows$weights)) rows$weights <- rows$weights[, kept, drop = FALSE]
  rows
}

# Lineages that have no names get their numbers, which then outlast a choice among them.
labelled_lineages <- function(rows) {
  if (!rows$branched || are_names(colnames(rows$position))) return(rows)
  colnames(rows$position) <- seq_len(ncol(rows$position))
  c(rows, numbered = TRUE)
}

only_lineages <- function(rows, lineage) {
  if (is.null(lineage)) return(rows)
  if (!rows$branched) refuse("lineage chooses among lineages, and there is one curve.")
  rows <- labelled_lineages(rows)
  some_lineages(rows, leaf_numbers(lineage, colnames(rows$position)))
}

#' Draw a curve in another embedding
#'
#' Carries a fitted curve, or each lineage, into other coordinates of the same rows, such as UMAP's,
#' without refitting. `plot(fit, embedding = )` draws the result.
#'
#' @inheritParams trends
#' @param coordinates A matrix or a data frame, with a row for each position.
#' @param df About how many bends the curve can follow. By default it grows with the rows, to 16.
#' @return A matrix of vertices, or for lineages a list of them. They run in the order of position,
#'   and never leave the convex hull of the rows. A loop ends with its first vertex again. Lineages
#'   coincide along the trunk that they share.
#' @examples
#' fit <- fit_curve(iris[1:4])
#' map <- cmdscale(dist(iris[1:4], "manhattan"))
#' plot(map)
#' lines(embed_curve(fit, map), lwd = 2)
#' @export
embed_curve <- function(position, coordinates, weights = NULL, df = NULL, period = NULL) {
  rows <- positions_of(position, weights, period)
  curves <- embedded_curves(rows, as_points(coordinates, "coordinates"), df)
  if (rows$branched) curves else curves[[1]]
}

embedded_curves <- function(rows, points, df) {
  check_order(rownames(rows$position), "position", rownames(points), "coordinates")
  curves <- core_embed(
    rows$position, points, column_names(points), rows$weights, unless_null(df, as_number, "df"),
    rows$period
  )
  stats::setNames(lapply(curves, `colnames<-`, colnames(points)), colnames(rows$position))
}
