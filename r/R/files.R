as_path <- function(path) {
  if (!is_string(path) || !nzchar(path)) refuse("path must be the name of one file.")
  if (dir.exists(path)) refuse(path, " is a folder. Name a file.")
  path
}

read_text <- function(path) {
  # An absolute path, since file() reads "stdin" and "clipboard" as something else.
  bytes <- readBin(normalizePath(path), "raw", file.size(path))
  if (any(bytes == 0)) refuse("this is not a text file. If it came from saveRDS(), use readRDS().")
  text <- rawToChar(bytes)
  Encoding(text) <- "UTF-8"
  text
}

# Writes a file whole or not at all. A link is followed, and a file keeps its permissions.
write_whole <- function(bytes, path) {
  force(bytes) # or a warning from making them would be taken for a failure below
  if (!dir.exists(dirname(path))) refuse("cannot write ", path, ": its folder does not exist.")
  target <- normalizePath(file.path(normalizePath(dirname(path)), basename(path)), mustWork = FALSE)
  existing <- file.exists(target)
  # Renaming needs no right to the file itself, so it would overrule a read-only one.
  if (existing && file.access(target, 2) != 0) refuse("cannot write ", path, ": it is read-only.")
  temporary <- tempfile(".midline-", dirname(target))
  on.exit(unlink(temporary))
  # R reports a full disk and a failed rename only by warnings.
  tryCatch(
    if (existing && file.size(target) == 0) {
      # It has nothing to lose, and may be a device or a pipe, which must not be replaced.
      write_bytes(bytes, target)
    } else {
      write_bytes(bytes, temporary)
      if (existing) Sys.chmod(temporary, file.mode(target), use_umask = FALSE)
      file.rename(temporary, target)
    },
    warning = function(warning) refuse("cannot write ", path, ": ", conditionMessage(warning))
  )
}

write_bytes <- function(bytes, path) {
  connection <- file(path, "wb", raw = TRUE)
  on.exit(close(connection))
  writeBin(bytes, connection)
}
