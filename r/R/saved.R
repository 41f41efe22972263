# What curve files and tree files share: versioned JSON, and checks of its values' types.

# The latest version of each kind of file.
file_versions <- c(curve = 1L, tree = 2L)

file_format <- function(kind) paste0("midline-", kind)

load_saved <- function(path, readers) {
  path <- as_path(path)
  if (file.access(path, 4) != 0) refuse(path, ": there is no such file, or it may not be read.")
  introduce_refusal(parse_saved(read_text(path), readers), path, ": ")
}

# Hands the fields to the reader of their kind. A kind without one is refused.
parse_saved <- function(text, readers) {
  if (!is.character(text)) refuse("text must be a string.")
  wanted <- paste("a", names(readers), "file", collapse = " or ")
  fields <- tryCatch(
    jsonlite::parse_json(paste(text, collapse = "\n")),
    error = function(error) refuse("this is not ", wanted, ": it is not valid JSON.")
  )
  format <- if (is.list(fields)) fields[["format"]]
  kind <- Find(function(kind) identical(format, file_format(kind)), names(file_versions))
  if (is.null(kind)) {
    formats <- paste(quoted(file_format(names(readers))), collapse = " or ")
    refuse("this is not ", wanted, ": it lacks \"format\": ", formats, ".")
  }
  if (!kind %in% names(readers)) {
    refuse("this is a ", kind, " file, not ", wanted, ". Open it with load_", kind, "().")
  }
  version <- fields[["version"]]
  if (is.integer(version) && version > file_versions[[kind]]) {
    refuse(
      "this ", kind, " file has version ", version, ", and this midline reads up to version ",
      file_versions[[kind]], ". Upgrade midline."
    )
  }
  introduce_refusal(
    {
      decode_choice(fields, "version", as.list(seq_len(file_versions[[kind]])))
      readers[[kind]](fields)
    },
    "the ", kind, " file is damaged: "
  )
}

json_document <- function(kind, fields, version = 1L) {
  fields <- c(format = json_strings(file_format(kind)), version = version, fields)
  paste0("{\n", paste0("  \"", names(fields), "\": ", fields, collapse = ",\n"), "\n}\n")
}

json_object <- function(fields) {
  paste0("{", paste0("\"", names(fields), "\": ", fields, collapse = ", "), "}")
}

json_columns <- function(columns) if (is.null(columns)) "null" else json_list(json_strings(columns))

json_list <- function(items) paste0("[", paste(items, collapse = ", "), "]")

json_strings <- function(strings) {
  vapply(enc2utf8(strings), jsonlite::toJSON, "", auto_unbox = TRUE, USE.NAMES = FALSE)
}

# jsonlite would write 15 digits, and a double needs 17. The ".0" keeps the sign of -0.
json_numbers <- function(values) sub("^(-?[0-9]+)$", "\\1.0", sprintf("%.17g", values))

json_vector <- function(values) json_list(json_numbers(values))

json_points <- function(points) json_list(if (length(points)) apply(points, 1, json_vector))

decode_choice <- function(fields, key, allowed) {
  if (!any(vapply(allowed, identical, NA, fields[[key]]))) {
    refuse(quoted(key), " must be ", paste(tolower(unlist(allowed)), collapse = " or "), ".")
  }
  fields[[key]]
}

decode_list <- function(value, what) {
  if (!is.list(value) || !is.null(names(value))) refuse(what, " must be a list.")
  value
}

decode_numbers <- function(values, what) {
  if (!all(vapply(decode_list(values, what), is_number, NA)) || !all(is.finite(unlist(values)))) {
    refuse(what, " holds something other than a finite number.")
  }
  as.double(unlist(values))
}

decode_points <- function(fields, key, columns) {
  what <- paste("each of", quoted(key))
  points <- lapply(decode_list(fields[[key]], quoted(key)), decode_numbers, what)
  if (any(lengths(points) != columns)) {
    refuse(what, " must have ", columns, " values, as \"centre\" has.")
  }
  matrix(as.double(unlist(points)), length(points), columns, byrow = TRUE)
}

decode_columns <- function(columns, count) {
  are_strings <- all(vapply(decode_list(columns, "\"columns\""), is_string, NA))
  if (!are_strings || length(columns) != count || anyDuplicated(columns)) {
    refuse("\"columns\" must be ", count, " distinct names, or null.")
  }
  unlist(columns)
}
