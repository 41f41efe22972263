# Users' cluster labels, as the codes and names that the core takes. The order of the labels breaks
# ties in the core, so it is Python's, whatever the locale or the order of a factor's levels.

# The distinct labels in order as text, each row's index into them or NA, and whether they were
# numbers.
encode_clusters <- function(clusters, rows) {
  if (is.data.frame(clusters) || NCOL(clusters) > 1) {
    refuse("clusters must be a vector. For a matrix of memberships, pass its max.col().")
  }
  if (!is.atomic(clusters) || length(clusters) != rows) {
    refuse(
      "clusters must be a factor, text or numbers, with a label for each of ", plural(rows, "row"),
      ". It is ", class(clusters)[1], ", with ", plural(length(clusters), "value"), "."
    )
  }
  found <- unique(clusters)
  # Three spellings of no cluster may be among them. Counting first keeps the refusal quick.
  text <- label_text(utils::head(found, core_most_clusters() + 4))
  named <- !is.na(text) & !text %in% c("", "-1")
  if (sum(named) > core_most_clusters()) {
    refuse(
      "clusters has over ", core_most_clusters(), " distinct labels, which is the limit. ",
      "Pass each row's group, not its name or a measurement."
    )
  }
  if (!any(named)) refuse("no row has a cluster. Leave clusters out to have them found.")
  if (!all(validUTF8(text[named]))) {
    refuse("a cluster's label is not valid text. Convert the labels with iconv().")
  }
  numeric <- is.numeric(clusters)
  labels <- text[named][if (numeric) order(found[named]) else natural_order(text[named])]
  list(labels = labels, codes = match(text, labels)[match(clusters, found)], numeric = numeric)
}

# A number has the fewest digits that tell it from every other, and 1e5 is "100000".
label_text <- function(values) {
  if (!is.numeric(values)) return(enc2utf8(as.character(values)))
  vapply(as.double(values), function(value) {
    if (is.na(value)) return(NA_character_)
    if (value == round(value)) return(sprintf("%.0f", value + 0))
    Find(function(text) as.double(text) == value, sprintf("%.*g", 15:17, value))
  }, "")
}

# Text by code point, with its runs of digits by value: 2C comes before 16C.
natural_order <- function(labels) {
  runs <- gregexpr("[0-9]+", labels, perl = TRUE)
  width <- max(nchar(labels))
  keys <- labels
  # The mark sorts before any character, as the end of the text before a number should.
  regmatches(keys, runs) <- lapply(regmatches(labels, runs), function(digits) {
    paste0("\001", strrep("0", width - nchar(digits)), digits, recycle0 = TRUE)
  })
  order(keys, labels, method = "radix")
}

# The text of the label that each of `wanted` means. One that means none is left as it is.
label_names <- function(wanted, given) {
  as_value <- function(text) suppressWarnings(as.double(text))
  vapply(label_text(wanted), function(text) {
    # Two texts are never the same label: "1.1" and "1.10" are different subclusters.
    if (text %in% given$labels || !(is.numeric(wanted) || given$numeric)) return(text)
    equal <- which(as_value(given$labels) == as_value(text))
    if (length(equal) == 1) given$labels[equal] else text
  }, "", USE.NAMES = FALSE)
}

is_label <- function(value) is.atomic(value) && length(value) == 1 && !is.na(value)

# The coordinates and the labels. Labels that are numbers must not pass for a coordinate.
set_clusters_apart <- function(x, clusters, columns) {
  if (is.data.frame(x)) x <- as.data.frame(x)
  present <- if (is.matrix(x) || is.data.frame(x)) colnames(x)
  column <- function(j) if (is.data.frame(x)) x[[j]] else x[, j]
  if (is_string(clusters)) {
    taken <- which(present == clusters)
    if (length(taken) != 1) {
      refuse(
        "clusters must name one column of x, and ", quoted(clusters), " does not. The names are: ",
        listed(present), ". Or pass the labels themselves, one for each row."
      )
    }
    if (clusters %in% columns) {
      refuse(quoted(clusters), " cannot be both a coordinate and the clusters.")
    }
    clusters <- column(taken)
  } else {
    taken <- Filter(function(j) same_labels(column(j), clusters), seq_along(present))
  }
  if (length(taken) && is.null(columns)) x <- x[, -taken, drop = FALSE]
  list(x = x, clusters = clusters)
}

# Whether the labels are that column, perhaps converted to text or a factor.
same_labels <- function(column, clusters) {
  agree <- function(count) {
    identical(as.character(utils::head(column, count)), as.character(utils::head(clusters, count)))
  }
  is.atomic(clusters) && length(column) == length(clusters) && agree(10) && agree(length(column))
}
