#' Explain the verdict of a fit or of lineages
#'
#' `diagnose()` leads with the verdict, and gives the doubts that it rests on and the notes that do
#' not change it. A curve is refitted from every automatic start and over a range of penalties,
#' under its own weights and options. Lineages are refitted along each of their plausible trees. It
#' cannot show that the result is the best possible, nor that the process behind the rows is
#' one-dimensional.
#'
#' [lineages()] lists the kinds of finding for lineages. Those for a curve are:
#' \describe{
#' \item{`underfit`}{The residuals have structure along the curve.}
#' \item{`root_inside`}{The root lies mid-curve.}
#' \item{`not_converged`}{The descent did not meet its stopping rule.}
#' \item{`start_sensitive`}{Another start reaches a different curve that is as good or better.}
#' \item{`smoothing_sensitive`}{So does another amount of smoothing.}
#' \item{`tied_projections`}{Some rows are nearly as close to a distant part of the curve.}
#' \item{`single_point_bend`}{A part of the curve rests on one row.}
#' \item{`outliers`}{Some rows lie far from the curve.}
#' \item{`gap`}{No row lies along a long stretch.}
#' \item{`loop`}{The ends of an open curve meet.}
#' \item{`branching`}{The rows have a third arm, or passes take different ways.}
#' \item{`time_conflict`}{The given times disagree with where the rows lie.}
#' \item{`no_curve`}{A shapeless cloud predicts the rows about as well.}
#' \item{`unequal_scales`}{One column all but decides the distances.}
#' }
#'
#' @param x The rows that were fitted. A fit keeps its rows, so it may be given here alone.
#' @param fit Their fit, from [fit_curve()] or [lineages()].
#' @inheritParams fit_curve
#' @return A list of class `midline_diagnosis`:
#' \item{trust, stability, reason, advice}{The verdict, which is the fit's.}
#' \item{findings}{A data frame of the doubts and then the notes: `kind`, `doubt`,
#'   `message`, `advice`, `column` (its name, or its number if it has none, or `NA`), and the lists
#'   `rows` (numbers from 1) and `evidence` (named measurements).}
#' \item{starts}{A data frame of the fit, then each start under its penalty: `name`, `group` (refits
#'   that reach the same curve share one; the fit's is 0), `penalty`, `df`, `residual`, `roughness`,
#'   `total`, `score` (lower is better), `length`, `path_difference` (the mean distance from the
#'   fit's curve, over the rows' scatter), `order_agreement` (the size of the rank correlation with
#'   the fit's positions), `converged` and `curve`.}
#' \item{smoothing}{The same for the fit's curve under other penalties, from the heaviest down.}
#' \item{rows_used}{The number of rows that the refits used.}
#' \item{fit}{The fit.}
#'
#'   For lineages the class is `midline_tree_diagnosis`. In place of `starts` and `smoothing` it has
#'   `trees`, a data frame of the fitted tree and then its rivals: `share` (of the resamples),
#'   `agreement` (of the pairs of rows whose clusters either tree puts on one lineage, the share
#'   that both do, in the same order), `order_agreement` (the rank correlation of the mean positions
#'   with the fitted ones), `new_edges` and the [tree][save_tree] itself.
#' @seealso [plot.midline_diagnosis()], [sce_diagnose()], and [bootstrap()] for intervals.
#' @examples
#' fit <- fit_curve(faithful)
#' checks <- diagnose(faithful, fit)
#' checks
#' checks$findings$kind
#' @export
diagnose <- function(x, fit = x, threads = NULL) {
  check_fitted(x, fit)
  if (inherits(fit, "midline_lineages")) return(diagnose_lineages(fit, options_of(fit, threads)))
  columns <- fit$curve$columns
  result <- core_diagnose(fit$data, columns, fit, options_of(fit, threads))
  structure(
    c(verdict_fields(result$verdict), list(
      findings = finding_frame(result$findings, columns),
      starts = curve_frame(result$starts, columns),
      smoothing = curve_frame(result$smoothing, columns),
      rows_used = result$rows_used,
      fit = fit
    )),
    class = "midline_diagnosis"
  )
}

#' @rdname diagnose
#' @param ... Not used.
#' @export
print.midline_diagnosis <- function(x, ...) {
  writeLines(c(
    explain_verdict(x),
    "",
    paste("Starts, refitted on", plural(x$rows_used, "row"), "under the fit's penalty"),
    refit_table(x$starts, "start", x$starts$name),
    "",
    "Smoothing",
    refit_table(x$smoothing, "penalty", sprintf(
      "%.3g%s", x$smoothing$penalty, ifelse(x$smoothing$name == "fit", " (fit)", "")
    )),
    "",
    "group: refits that reach the same curve. Q and score: lower is better.",
    "path: distance from the fit over the rows' scatter. order: rank correlation with the fit.",
    if (!all(x$starts$converged, x$smoothing$converged)) "*: not converged."
  ))
  invisible(x)
}

# The verdict, then the doubts and the notes apart.
explain_verdict <- function(diagnosis) {
  core_explain(said_of(diagnosis, leading_curve(diagnosis$fit)$columns, diagnosis$fit))
}

table_column <- function(title, form, values) {
  format(c(title, sprintf(form, values)), justify = "right")
}

refit_table <- function(refits, heading, labels) {
  paste(
    " ", format(c(heading, paste0(labels, ifelse(refits$converged, "", "*")))),
    table_column("group", "%d", refits$group),
    table_column("df", "%.1f", refits$df),
    table_column("residual", "%.5g", refits$residual),
    table_column("roughness", "%.4g", refits$roughness),
    table_column("Q", "%.5g", refits$total),
    table_column("score", "%.3f", refits$score),
    table_column("length", "%.4g", refits$length),
    table_column("path", "%.2f", refits$path_difference),
    table_column("order", "%.3f", refits$order_agreement)
  )
}

options_of <- function(fit, threads) {
  weights <- if (inherits(fit, "midline_lineages")) fit$row_weights else fit$weights
  c(fit$options, list(weights = weights, threads = as_threads(threads)))
}

# One that has the fit's columns.
leading_curve <- function(fit) {
  if (inherits(fit, "midline_lineages")) fit$curves[[1]] else fit$curve
}

# Checks of other rows than the fitted ones would look right, and mean nothing.
check_fitted <- function(x, fit) {
  if (!inherits(fit, c("midline_fit", "midline_lineages"))) {
    refuse("fit must be a result of fit_curve() or lineages(), not ", class(fit)[1], ".")
  }
  # The core reads these in place, and the user may have edited the list.
  intact <- is.matrix(fit$data) && is.double(fit$data) && is.list(fit$options) &&
    nrow(fit$data) == length(fit$distance)
  if (!intact) refuse("fit has lost its data or its options. Fit it again.")
  if (identical(x, fit)) return(invisible())
  x <- points_for(leading_curve(fit), x, "x")
  way_out <- ". Pass the rows that were fitted, unchanged and in the same order."
  if (nrow(x) != nrow(fit$data)) {
    refuse("x has ", plural(nrow(x), "row"), ", but the fit has ", nrow(fit$data), way_out)
  }
  changed <- which(rowSums(x != fit$data | is.na(x) != is.na(fit$data), na.rm = TRUE) > 0)
  if (length(changed)) {
    refuse(
      "x is not the data of this fit: it differs in ", plural(length(changed), "row"),
      ", of which this is the first", way_out,
      row = changed[[1]]
    )
  }
}
