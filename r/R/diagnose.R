#' Check whether a fit can be trusted
#'
#' Convergence shows only that an iteration stopped. `diagnose()` refits from every automatic start
#' and over a range of penalties, under the fit's own weights and options, and looks for reasons to
#' doubt the curve. It cannot show that the curve is the best possible, nor that the process behind
#' the rows is one-dimensional.
#'
#' The kinds of finding are:
#' \describe{
#' \item{`not_converged`}{The descent did not meet its stopping rule.}
#' \item{`start_sensitive`}{Another start reaches a different curve that is as good or better.}
#' \item{`smoothing_sensitive`}{So does another amount of smoothing.}
#' \item{`tied_projections`}{Some rows are nearly as close to a distant part of the curve.}
#' \item{`single_point_bend`}{A part of the curve rests on one row.}
#' \item{`outliers`}{Some rows lie far from the curve.}
#' \item{`gap`}{No row lies along a long stretch.}
#' \item{`loop`}{The ends of an open curve meet.}
#' \item{`branching`}{The rows have a third arm.}
#' \item{`no_curve`}{A shapeless cloud predicts the rows about as well.}
#' \item{`unequal_scales`}{One column all but decides the distances.}
#' }
#'
#' @param x The rows that were fitted. A fit keeps its rows, so it may be given here alone.
#' @param fit Their fit, from [fit_curve()].
#' @inheritParams fit_curve
#' @return A list of class `midline_diagnosis`:
#' \item{findings}{A data frame, gravest first, with no rows if nothing was found: `kind`,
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
#' @seealso [plot.midline_diagnosis()], and [bootstrap()] for the uncertainty of one curve.
#' @examples
#' fit <- fit_curve(faithful)
#' checks <- diagnose(faithful, fit)
#' checks
#' checks$findings$kind
#' @export
diagnose <- function(x, fit = x, threads = NULL) {
  check_fitted(x, fit)
  columns <- fit$curve$columns
  result <- core_diagnose(fit$data, columns, fit, options_of(fit, threads))
  structure(
    list(
      findings = finding_frame(result$findings, columns),
      starts = curve_frame(result$starts, columns),
      smoothing = curve_frame(result$smoothing, columns),
      rows_used = result$rows_used,
      fit = fit
    ),
    class = "midline_diagnosis"
  )
}

#' @rdname diagnose
#' @param ... Not used.
#' @export
print.midline_diagnosis <- function(x, ...) {
  count <- nrow(x$findings)
  verdict <- if (count) plural(count, "reason") else "No check found a reason"
  writeLines(c(
    paste(verdict, "to doubt this curve."),
    describe_findings(x$findings, rownames(x$fit$data), full_finding),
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

refit_table <- function(refits, heading, labels) {
  column <- function(title, form, values) format(c(title, sprintf(form, values)), justify = "right")
  paste(
    " ", format(c(heading, paste0(labels, ifelse(refits$converged, "", "*")))),
    column("group", "%d", refits$group),
    column("df", "%.1f", refits$df),
    column("residual", "%.5g", refits$residual),
    column("roughness", "%.4g", refits$roughness),
    column("Q", "%.5g", refits$total),
    column("score", "%.3f", refits$score),
    column("length", "%.4g", refits$length),
    column("path", "%.2f", refits$path_difference),
    column("order", "%.3f", refits$order_agreement)
  )
}

options_of <- function(fit, threads) {
  c(fit$options, list(weights = fit$weights, threads = as_threads(threads)))
}

# Checks of other rows than the fitted ones would look right, and mean nothing.
check_fitted <- function(x, fit) {
  if (!inherits(fit, "midline_fit")) {
    refuse("fit must be a result of fit_curve(), not ", class(fit)[1], ".")
  }
  # The core reads these in place, and the user may have edited the list.
  intact <- is.matrix(fit$data) && is.double(fit$data) && is.list(fit$options) &&
    nrow(fit$data) == length(fit$position)
  if (!intact) refuse("fit has lost its data or its options. Call fit_curve() again.")
  if (identical(x, fit)) return(invisible())
  x <- points_for(fit$curve, x, "x")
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
