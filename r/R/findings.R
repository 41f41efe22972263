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

# What the core needs to put a result into words. `rows` has the results for each row.
said_of <- function(result, columns, rows = NULL) {
  findings <- lapply(seq_len(NROW(result$findings)), function(k) {
    finding <- lapply(result$findings, `[[`, k)
    column <- if (is.character(finding$column)) match(finding$column, columns) else finding$column
    finding$column <- column[!is.na(column)]
    finding$doubt <- isTRUE(finding[["doubt"]])
    finding
  })
  counts <- unless_null(rows$distance, function(distance) {
    c(length(distance), sum(rows$outlier), sum(on_no_lineage(rows)), sum(is.na(distance)))
  })
  list(
    verdict = if (has_verdict(result)) unclass(result)[names(no_verdict)], findings = findings,
    warnings = result$warnings, counts = as.double(counts), columns = columns,
    row_names = rownames(rows$data), width = getOption("width")
  )
}
