# Signals bad input. The glue calls this too, for the core's errors.
refuse <- function(..., row = NA_integer_, column = NA_integer_, columns = NULL,
                   code = "invalid", option = "", statement = NULL) {
  cause <- paste0(...)
  place <- describe_place(if (!is.na(row)) paste("row", row), column, columns)
  text <- if (nzchar(place)) paste0(place, ": ", cause) else cause
  stop(errorCondition(
    text,
    row = row, column = column, cause = cause, code = code, option = option,
    statement = statement, columns = columns, class = "midline_input_error"
  ))
}

describe_place <- function(row, column, columns) {
  name <- if (is.null(columns)) column else quoted(columns[column])
  toString(c(row, if (!is.na(column)) paste("column", name)))
}

# Puts words before the cause of any refusal by `code`.
introduce_refusal <- function(code, ...) {
  tryCatch(code, midline_input_error = function(error) {
    refuse(..., error$cause, code = error$code)
  })
}

# Gives R's own way out of the core's errors, by their codes.
with_advice <- function(code, advice) {
  withCallingHandlers(code, midline_input_error = function(error) {
    if (error$code %in% names(advice)) {
      refuse(error$statement, " ", advice[[error$code]], code = error$code)
    }
  })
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

describe_columns <- function(count, names) core_describe_columns(count, names)
