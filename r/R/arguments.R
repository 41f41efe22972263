# Types and shapes are checked here, and the ranges of numbers in the core.

is_number <- function(value) is.numeric(value) && length(value) == 1 && !is.na(value)

is_string <- function(value) is.character(value) && length(value) == 1 && !is.na(value)

is_flag <- function(value) isTRUE(value) || isFALSE(value)

as_flag <- function(value, name) {
  if (!is_flag(value)) refuse(name, " must be TRUE or FALSE.")
  isTRUE(value)
}

as_number <- function(value, name) {
  if (!is_number(value)) refuse(name, " must be one number.")
  as.double(value)
}

as_count <- function(value, name, least = 0, most = .Machine$integer.max) {
  if (!is_number(value) || value != round(value) || value < least || value > most) {
    refuse(name, sprintf(" must be a whole number from %.0f to %.0f.", least, most))
  }
  as.double(value)
}

as_choice <- function(value, name, choices) {
  if (!is_string(value) || !value %in% choices) {
    refuse(name, " must be one of ", toString(quoted(choices)), ".")
  }
  value
}

unless_null <- function(value, convert, ...) if (!is.null(value)) convert(value, ...)

as_missing <- function(missing) as_choice(missing, "missing", c("error", "drop", "partial"))

# 0 is every core. CRAN allows two to a package that it checks, be it this one or one that uses it.
as_threads <- function(threads) {
  if (!is.null(threads)) return(as_count(threads, "threads", least = 1))
  if (tolower(Sys.getenv("_R_CHECK_LIMIT_CORES_")) %in% c("", "false")) 0 else 2
}

as_numbers <- function(values, name, count, each) {
  if (!is.numeric(values) && !is.logical(values)) refuse(name, " must be numbers.")
  if (length(values) != count) {
    refuse(name, " has ", plural(length(values), "value"), " for ", plural(count, each), ".")
  }
  as.double(values)
}

as_weights <- function(weights, rows) unless_null(weights, as_numbers, "weights", rows, "row")

# Rows of `x` as indices from 1, given as those, as row names or as a mask.
as_rows <- function(rows, name, x) {
  if (is.logical(rows)) {
    if (length(rows) != nrow(x) || anyNA(rows)) {
      refuse("a mask for ", name, " needs TRUE or FALSE for each of ", plural(nrow(x), "row"), ".")
    }
    rows <- which(rows)
  } else if (is.character(rows)) {
    absent <- setdiff(rows, rownames(x))
    if (length(absent)) refuse(name, " names rows that x lacks: ", first_few(quoted(absent)), ".")
    rows <- which(rownames(x) %in% rows)
  }
  if (!length(rows)) refuse(name, " must name at least one row.")
  if (!is.numeric(rows) || !isTRUE(all(rows == round(rows) & rows >= 1 & rows <= nrow(x)))) {
    refuse(name, " must be row numbers from 1 to ", nrow(x), ", row names or a mask.")
  }
  as.integer(rows)
}

# A method must take `...`, where a misspelt argument would be lost without a word.
refuse_extras <- function(...) {
  if (...length()) {
    refuse("unused argument: ", sub("^list\\((.*)\\)$", "\\1", deparse1(substitute(list(...)))))
  }
}
