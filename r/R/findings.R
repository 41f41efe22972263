finding_frame <- function(findings, columns) {
  field <- function(name, type) vapply(findings, `[[`, type, name)
  column <- field("column", 0L)
  list2DF(list(
    kind = field("kind", ""),
    message = field("message", ""),
    advice = field("advice", ""),
    column = if (is.null(columns)) column else columns[column],
    rows = I(lapply(findings, `[[`, "rows")),
    evidence = I(lapply(findings, `[[`, "evidence")),
    doubt = field("doubt", NA)
  ))
}

# Those of lineages also have the labels of their clusters.
tree_finding_frame <- function(findings, columns, labels) {
  frame <- finding_frame(findings, columns)
  frame[c("message", "advice")] <- lapply(frame[c("message", "advice")], as_utf8)
  frame$clusters <- I(lapply(findings, function(finding) labels[finding$clusters]))
  frame
}

# The core's text, which may hold a user's labels.
as_utf8 <- function(text) `Encoding<-`(text, "UTF-8")

# What counts rows would be wrong after subsetting.
without_rows <- function(findings) {
  findings$rows <- I(lapply(findings$rows, utils::head, 0))
  findings
}

# The warnings that repeat no finding, so that a description says each thing once.
besides <- function(warnings, findings) {
  Filter(function(text) !any(vapply(findings$message, grepl, NA, text, fixed = TRUE)), warnings)
}

# Lines of text. `style` is given each finding and the words for its place.
describe_findings <- function(findings, row_names, style) {
  unlist(lapply(seq_len(NROW(findings)), function(k) {
    finding <- lapply(findings, `[[`, k)
    style(finding, finding_place(finding, row_names))
  }))
}

finding_place <- function(finding, row_names) {
  column <- finding$column
  rows <- utils::head(finding$rows, 5)
  more <- length(finding$rows) - length(rows)
  if (!is.null(row_names)) rows <- sprintf("%d (%s)", rows, quoted(row_names[rows]))
  place <- c(
    if (!is.na(column)) paste("column", if (is.character(column)) quoted(column) else column),
    if (length(rows)) paste(if (length(rows) == 1) "row" else "rows", toString(rows))
  )
  paste0(toString(place), if (more) paste(" and", plural(more, "more row")))
}

# The word that marks it as a doubt or a note. Those that midline 0.1 saved are neither.
finding_rank <- function(finding) {
  doubt <- finding[["doubt"]]
  if (isTRUE(doubt)) "doubt" else if (isFALSE(doubt)) "note" else "finding"
}

# A paragraph for each of a result's findings, to follow its verdict.
brief_findings <- function(result) {
  describe_findings(result$findings, rownames(result$data), function(finding, place) {
    see <- if (nzchar(place)) paste0(" See ", place, ".")
    told <- identical(finding$message, result[["reason"]])
    text <- if (told) c("as above.", see) else c(finding$message, see, " ", finding$advice)
    label <- sprintf("  %-11s ", finding_rank(finding))
    hang(label, paste(c(finding$kind, ": ", text), collapse = ""))
  })
}

full_finding <- function(finding, place) {
  values <- vapply(finding$evidence, format, "", digits = 3)
  c(
    "",
    hang("", paste0(finding$kind, ": ", finding$message)),
    if (nzchar(place)) hang("  where     ", place),
    hang("  evidence  ", paste(chartr("_", " ", names(values)), values, collapse = "; ")),
    hang("  advice    ", finding$advice)
  )
}

hang <- function(label, text) {
  strwrap(text, getOption("width"), initial = label, prefix = strrep(" ", nchar(label)))
}
