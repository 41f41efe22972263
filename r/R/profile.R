#' The curve and its rows, along its length
#'
#' Gives the curve's points at even steps, with its curvature and the width and density of the rows
#' about it. On the globe, these are in metres.
#'
#' @param fitted A result of [fit_curve()] or [lineages()].
#' @param lineage Which one, by its number or by its leaf's label as text.
#' @param count The number of points. By default there are enough to follow every bend.
#' @param ... Not used.
#' @return A data frame of `position`, the coordinates, `curvature`, `width` (of the band that holds
#'   95% of the rows near there, outliers aside) and `density` (the weight of those rows for each
#'   unit of length).
#' @examples
#' head(profile(fit_curve(faithful, standardize = TRUE)))
#' @importFrom stats profile
#' @export
profile.midline_fit <- function(fitted, count = NULL, ...) {
  refuse_extras(...)
  profile_frame(fitted$curve, fitted$position, fitted$distance, fitted$weights, count)
}

#' @rdname profile.midline_fit
#' @export
profile.midline_lineages <- function(fitted, lineage, count = NULL, ...) {
  refuse_extras(...)
  k <- one_lineage(lineage, fitted$tree, "lineage")
  weights <- fitted$weights[, k] * (if (is.null(fitted$row_weights)) 1 else fitted$row_weights)
  profile_frame(fitted$curves[[k]], fitted$position[, k], fitted$distance, weights, count)
}

profile_frame <- function(curve, position, distance, weights, count) {
  found <- core_profile(
    curve, as.double(position), as.double(distance), unless_null(weights, as.double),
    if (is.null(count)) 0 else max(1, as_count(count, "count"))
  )
  names <- if (is.null(curve$columns)) paste0("x", seq_along(curve$centre)) else curve$columns
  colnames(found$points) <- ifelse(names %in% names(found), paste(names, "(coordinate)"), names)
  cbind(found["position"], as.data.frame(found$points), found[c("curvature", "width", "density")])
}
