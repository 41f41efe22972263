#' Store the diagnosis of a stored curve or tree
#'
#' `sce_diagnose()` runs [diagnose()] on the result of [sce_pseudotime()] or [sce_lineages()], and
#' stores it under that result's key with `_diagnosis` added. Fitting again removes it.
#'
#' The column `KEY_diagnosis_findings` of the cells has the kinds of finding that involve each one,
#' with spaces between, or `NA`. A finding of lineages involves the cells of its clusters.
#' The record `KEY_diagnosis` has the verdict, the findings and the tables of refits.
#'
#' @inheritParams sce_pseudotime
#' @inheritParams fit_curve
#' @param key The `key_added` of the curve or the lineages, if there are several.
#' @return `sce_diagnose()` gives `sce` with the diagnosis. `sce_get_diagnosis()` gives that back as
#'   a result of [diagnose()], whose findings list no rows.
#' @examples
#' \donttest{# Loading SingleCellExperiment takes several seconds.
#' if (requireNamespace("SingleCellExperiment", quietly = TRUE)) {
#'   sce <- SingleCellExperiment::SingleCellExperiment(
#'     list(counts = t(faithful)),
#'     reducedDims = list(PCA = scale(faithful))
#'   )
#'   sce <- sce_diagnose(sce_pseudotime(sce))
#'   sce_get_diagnosis(sce)
#' }
#' }
#' @export
sce_diagnose <- function(sce, key = NULL, threads = NULL) {
  entry <- find_record(sce, key, names(default_keys))
  stored_as <- paste0(entry$key, "_diagnosis")
  check_key(sce, stored_as, "diagnosis")
  diagnosis <- naming_cells(diagnose(stored_result(sce, entry), threads = threads), sce)
  facts <- unclass(diagnosis)[setdiff(names(diagnosis), "fit")]
  facts$findings <- without_rows(facts$findings)
  columns <- list(findings = kinds_by_row(diagnosis))
  store_record(sce, stored_as, "diagnosis", facts, list(colData = columns), source = entry$key)
}

#' @rdname sce_diagnose
#' @export
sce_get_diagnosis <- function(sce, key = NULL) {
  fitted <- find_record(sce, key, names(default_keys))
  entry <- find_record(sce, paste0(fitted$key, "_diagnosis"), "diagnosis")
  facts <- entry[setdiff(names(entry), c("kind", "source", "wrote", "split", "key"))]
  class <- if (kind_of(fitted) == "curve") "midline_diagnosis" else "midline_tree_diagnosis"
  structure(c(facts, list(fit = stored_result(sce, fitted))), class = class)
}

stored_result <- function(sce, entry) {
  if (is.null(entry$fit)) refuse("these cells were placed, and not fitted, so there is no verdict.")
  (if (kind_of(entry) == "curve") sce_get_fit else sce_get_lineages)(sce, entry$key)
}

kinds_by_row <- function(diagnosis) {
  findings <- diagnosis$findings
  kinds <- character(length(diagnosis$fit$distance))
  for (kind in unique(findings$kind)) {
    own <- findings[findings$kind == kind, ]
    rows <- c(unlist(own$rows), which(diagnosis$fit[["clusters"]] %in% unlist(own[["clusters"]])))
    kinds[rows] <- trimws(paste(kinds[rows], kind))
  }
  factor(kinds, exclude = "")
}
