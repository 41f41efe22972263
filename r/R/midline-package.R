#' midline: principal curves
#'
#' [fit_curve()] fits a smooth curve through the middle of a point cloud, choosing the start and
#' the smoothness itself. [lineages()] fits curves that branch, [trends()] finds the features that
#' change along them, and [sce_pseudotime()] and its kin do all this in a SingleCellExperiment
#' or a Seurat object. [principal_curve()] is Hastie and Stuetzle's algorithm, with the interface of
#' the princurve package. Begin with `vignette("midline")`.
#'
#' @section Errors and warnings:
#' Bad input signals an error of class `midline_input_error`, whose message names the place, as in
#' `row 6, column "y"`. Its fields `row` and `column` count from 1, or are `NA`, and `cause` is the
#' message without the place. `code` names the kind of fault, such as `"missing_value"`, and
#' `option` the argument at fault, if the compiled core found it.
#' A fit's warnings have class `midline_fit_warning`.
#'
#' @useDynLib midline, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @keywords internal
"_PACKAGE"
