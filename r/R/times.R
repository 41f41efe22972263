# Users' times and passes, as the numbers that the core takes.

# One string names a column of `x`.
column_or_values <- function(x, given, what) {
  if (!is_string(given)) return(given)
  present <- if (is.matrix(x) || is.data.frame(x)) colnames(x)
  if (sum(present == given) != 1) {
    refuse(
      what, " must name one column of x, and ", quoted(given), " does not. The names are: ",
      listed(present), ". Or pass the ", if (what == "time") "times" else "labels",
      " themselves, one for each row."
    )
  }
  column_of(x, given)
}

as_timing <- function(time, passes, x) {
  checked <- function(values, what) {
    if (inherits(values, "POSIXlt")) values <- as.POSIXct(values)
    if (!is.atomic(values) || length(values) != nrow(x)) {
      refuse(what, " must have a value for each of ", plural(nrow(x), "row"), ".")
    }
    check_order(names(values), what, rownames(x), "x")
    values
  }
  list(
    time = if (!is.null(time)) as_times(checked(time, "time")),
    passes = if (!is.null(passes)) as_passes(checked(passes, "passes"))
  )
}

# An unordered factor's levels may be only alphabetical, so its text decides.
as_times <- function(time) {
  if (is.ordered(time)) core_check_stages(levels(time))
  if (!is_text(time) || is.ordered(time)) return(as.double(time))
  core_read_times(replace(as.character(time), is.na(time), ""))
}

as_passes <- function(passes) {
  found <- unique(passes)
  match(passes, found[!is.na(found) & as.character(found) != ""], nomatch = 0L) - 1L
}

timing_in <- function(x, time, passes, points) {
  as_timing(column_or_values(x, time, "time"), column_or_values(x, passes, "passes"), points)
}

timing_of <- function(fit) list(time = fit$options[["time"]], passes = fit$options[["passes"]])

# A function of column names, which gives the places of the longitude and the latitude, or NULL.
lonlat_finder <- function(lonlat, standardize) {
  lonlat <- unless_null(lonlat, as_flag, "lonlat")
  standardize <- as_flag(standardize, "standardize")
  function(names, by_name = FALSE) {
    if (by_name && isTRUE(lonlat)) return(core_find_lonlat(names, NULL, FALSE))
    core_find_lonlat(names, lonlat, standardize)
  }
}
