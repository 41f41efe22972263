#' Defunct functions
#'
#' These are defunct in princurve too. Each stops with the name of its replacement:
#' [principal_curve()] or [project_to_curve()].
#'
#' @param ... Not used.
#' @return Nothing: they signal a `defunctError`.
#' @name midline-defunct
#' @keywords internal
#' @export
principal.curve <- function(...) { # nolint: object_name_linter.
  .Defunct("principal_curve", package = "midline")
}

#' @rdname midline-defunct
#' @export
get.lam <- function(...) { # nolint: object_name_linter.
  .Defunct("project_to_curve", package = "midline")
}

# Not registered as methods, which would replace princurve's.
plot.principal.curve <- function(...) .Defunct("principal_curve", package = "midline")

lines.principal.curve <- function(...) .Defunct("principal_curve", package = "midline")

points.principal.curve <- function(...) .Defunct("principal_curve", package = "midline")
