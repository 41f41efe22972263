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

warn_of <- function(sentences) {
  for (sentence in sentences) {
    warning(warningCondition(sentence, class = "midline_fit_warning"))
  }
}

quoted <- function(text) encodeString(text, quote = "\"")

plural <- function(count, noun) {
  paste0(formatC(count, format = "d", big.mark = ","), " ", noun, if (count != 1) "s")
}

first_few <- function(names) toString(c(utils::head(names, 6), if (length(names) > 6) "..."))

describe_columns <- function(count, names) {
  paste0(plural(count, "column"), if (!is.null(names)) paste0(" (", first_few(names), ")"))
}
