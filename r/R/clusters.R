# Users' cluster labels, as the codes and names that the core takes.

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
  # The core refuses too many labels, so it need not be shown them all.
  found <- utils::head(found[!is.na(found)], 4 * core_most_clusters())
  text <- label_text(found)
  if (!all(validUTF8(text))) {
    refuse("a cluster's label is not valid text. Convert the labels with iconv().")
  }
  kept <- core_order_labels(text, label_values(found))
  list(labels = text[kept], codes = match(clusters, found[kept]), numeric = is.numeric(clusters))
}

label_values <- function(values) if (is.numeric(values)) as.double(values)

# A number has the fewest digits that tell it from every other, and 1e5 is "100000".
label_text <- function(values) {
  if (!is.numeric(values)) return(enc2utf8(as.character(values)))
  vapply(as.double(values), function(value) {
    if (is.na(value)) return(NA_character_)
    if (value == round(value)) return(sprintf("%.0f", value + 0))
    Find(function(text) as.double(text) == value, sprintf("%.*g", 15:17, value))
  }, "")
}

# The text of the label that each of `wanted` means. One that means none is left as it is.
label_names <- function(wanted, given) {
  values <- if (given$numeric) suppressWarnings(as.double(given$labels))
  text <- label_text(wanted)
  found <- vapply(seq_along(text), function(k) {
    core_find_label(given$labels, values, text[k], label_values(wanted[k]))
  }, 0L)
  ifelse(is.na(found), text, given$labels[found])
}

is_label <- function(value) is.atomic(value) && length(value) == 1 && !is.na(value)

# The labels, which may be given by the name of a column of `x`.
clusters_in <- function(x, clusters, columns) {
  if (!is_string(clusters)) return(clusters)
  if (clusters %in% columns) {
    refuse(quoted(clusters), " cannot be both a coordinate and the clusters.")
  }
  column_or_values(x, clusters, "clusters")
}
