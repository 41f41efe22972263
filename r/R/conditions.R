# Signals bad input. The glue calls this too, for the core's errors.
refuse <- function(..., row = NA_integer_, column = NA_integer_, columns = NULL) {
  cause <- paste0(...)
  place <- c(
    if (!is.na(row)) paste("row", row),
    if (!is.na(column)) paste("column", if (is.null(columns)) column else quoted(columns[column]))
  )
  text <- if (length(place)) paste0(toString(place), ": ", cause) else cause
  stop(errorCondition(
    text,
    row = row, column = column, cause = cause, class = "midline_input_error"
  ))
}

# Puts words before the cause of any refusal by `code`.
introduce_refusal <- function(code, ...) {
  tryCatch(code, midline_input_error = function(error) refuse(..., error$cause))
}

warn_of <- function(sentences) {
  for (sentence in sentences) {
    warning(warningCondition(sentence, class = "midline_fit_warning"))
  }
}

quoted <- function(text) encodeString(text, quote = "\"")

plural <- function(count, noun) {
  paste0(formatC(count, format = "d", big.mark = ","), " ", noun, if (count != 1) "s")
}

first_few <- function(names, most = 6) {
  toString(c(utils::head(names, most), if (length(names) > most) "..."))
}

# What the user may choose from.
listed <- function(names) if (length(names)) first_few(quoted(names), 30) else "none"

describe_facts <- function(title, facts) {
  c(title, sprintf("  %-11s %s", names(facts), facts))
}

describe_columns <- function(count, names) {
  paste0(plural(count, "column"), if (!is.null(names)) paste0(" (", first_few(names), ")"))
}
