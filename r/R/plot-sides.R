# Matches rows with the lineages or groups whose trends are drawn.

# `position` and `weights` with a column for each of the trends, and the `colours` of those. A
# lineage keeps its colour when others are left out.
rows_by_side <- function(rows, each, groups) {
  rows <- labelled_lineages(rows)
  kept <- side_columns(rows, each)
  position <- rows$position[, kept, drop = FALSE]
  if (!is.null(each[[1]]$period)) position <- position %% each[[1]]$period
  weights <- 1 - is.na(position)
  if (!is.null(rows$weights)) weights <- weights * rows$weights[, kept, drop = FALSE]
  colours <- if (rows$branched) lineage_colours(ncol(rows$position))[kept] else "black"
  if (are_grouped(each)) {
    labels <- vapply(each, `[[`, "", "group")
    known <- labels
    if (!is.null(groups)) {
      groups <- as_labels(per_row_values(groups, "groups", position))
      weights <- weights * vapply(labels, `%in%`, logical(nrow(position)), x = groups)
      known <- union(levels(groups), labels)
    }
    colours <- lineage_colours(length(known))[match(labels, known)]
  }
  list(position = position, weights = weights, colours = colours)
}

side_columns <- function(rows, each) {
  kept <- if (ncol(rows$position) == 1 && (length(each) == 1 || are_grouped(each))) {
    rep(1, length(each))
  } else if (rows$branched) {
    match(side_leaves(each), colnames(rows$position))
  }
  if (!length(kept) || anyNA(kept)) {
    refuse("position and trends are not of the same lineages. Pass what trends() was given.")
  }
  kept
}

# A list of lineages is named by them, even where its trends do not know their leaves.
side_leaves <- function(each) {
  if (is.null(names(each)) || are_grouped(each)) unlist(lapply(each, `[[`, "leaf")) else names(each)
}
