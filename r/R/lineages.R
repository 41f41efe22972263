#' Fit branching lineages
#'
#' Joins clusters in a tree for each root, and fits one smooth curve from there to each leaf. The
#' curves coincide until they branch. Each row gets a position and a weight on each lineage.
#'
#' Clusters that no rows join to a root stay off the tree, and their rows have `NA` positions. A
#' label that lies in several places gives way to its parts, such as `"day3 (1)"` and `"day3 (2)"`.
#' A finding reports each of these.
#'
#' `NA`, `""` and -1 mark a row with no cluster, which is still placed. Labels are ordered by value,
#' with `2C` before `16C`, whatever the order of the rows or of a factor's levels. Results hold them
#' as text. A column of `x` that holds the clusters is never a coordinate.
#'
#' Support holds the clusters fixed. It says whether these clusters join this way, and not whether
#' they are the right clusters.
#'
#' @inheritParams fit_curve
#' @param clusters A label for each row, as a factor, text or numbers, or the name of the column of
#'   `x` that has them. There may be 500 distinct ones. By default the clusters are found.
#' @param root The label of the cluster where the lineages begin; 1 also finds `"1"`. Several
#'   labels give a tree each. When the clusters are to be found, it names rows, as `root_rows` does.
#' @param ends The labels of clusters that must be leaves. Others may be leaves too.
#' @param root_rows In place of `root`: rows, as numbers from 1, names or a mask. Rows that lie
#'   together stand for the cluster that holds most of them, and rows in several places for a root
#'   in each.
#' @param weights One for each row. They are relative, and 0 acts as an absent row, which is still
#'   placed.
#' @param df The df of the most flexible lineage; all are smoothed over the same length. It is
#'   chosen from the data by default.
#' @param missing What to do with a row that has an `NA`. `"error"` refuses, `"drop"` leaves it
#'   without a position, and `"partial"` uses the coordinates that it has.
#' @param resamples How many resamples measure the support of the edges, at most 10,000. 0 skips
#'   that.
#' @param time As in [fit_curve()]. The earliest rows are the root unless one is given, and the tree
#'   keeps from running back in time. Rows are placed by their coordinates alone.
#' @return A list of class `midline_lineages`. Each lineage is named by its leaf. Those with more
#'   clusters come first, then those whose leaf has the earlier label.
#' \item{position}{Arc length from the root, with a column for each lineage. It is `NA` exactly
#'   where the weight is 0.}
#' \item{weights}{How well each lineage explains the row: 1 on the nearest, and so on all that share
#'   the stretch. They do not add up to 1.}
#' \item{mean_position}{The weighted mean of a row's positions.}
#' \item{distance, outlier}{For the nearest lineage.}
#' \item{paths}{For each lineage, its labels from the root to its leaf.}
#' \item{curves}{For each lineage, its [curve][midline_curve].}
#' \item{edges}{A data frame of each step of the paths: `source`, `target`, and `support`, the share
#'   of resamples whose tree has the edge.}
#' \item{rivals}{The same for edges that resamples have and the tree lacks, the best first.}
#' \item{plausible}{This tree, then up to 20 others that resamples chose, the commonest first. Each
#'   has its `paths`, its `share` of the resamples and its `agreement`: see [diagnose()].}
#' \item{options}{The `missing` and the `seed` that it was fitted with.}
#' \item{clusters}{Each row's cluster, as a factor. Found ones are numbered from 0, a root.}
#' \item{centres}{A row for each cluster, in the data's units.}
#' \item{df}{The degrees of freedom of each lineage.}
#' \item{trust}{`"sound"`, `"doubtful"` or `"no_curve"`.}
#' \item{stability}{From 0 to 1: how well the order agrees with those of the other plausible
#'   routes.}
#' \item{reason, advice}{Why it has that trust, and what to try. A sound result needs no advice.}
#' \item{warnings}{Sentences about anything that deserves doubt. Each is also signalled.}
#' \item{findings}{The doubts and then the notes, as in [diagnose()], with each one's labels in
#'   `clusters`. The kinds are `disconnected`, `split_cluster`, `weak_edge`, `loop`,
#'   `scattered_cluster`, `mixed_cluster`, `unlabelled_branch`, `time_conflict`, `no_curve`,
#'   `unequal_scales`, `not_converged` and `outliers`.}
#' \item{converged}{Whether the descent of every tree met its stopping rule.}
#' \item{tree}{The [tree][save_tree]: the part that places new rows, and is saved to a file.}
#' \item{data, row_weights}{The matrix that was fitted, and its `weights` or `NULL`.}
#' @seealso [predict.midline_tree()], [plot.midline_assignment()], [trends()], [save_tree()] and
#'   [sce_lineages()].
#' @examples
#' set.seed(1)
#' t <- runif(300, 0, 3)
#' side <- sample(c(-1, 1), 300, replace = TRUE)
#' x <- cbind(a = t, b = side * pmax(t - 1.5, 0)) + rnorm(600, sd = 0.1)
#' type <- ifelse(t < 1, "stem", ifelse(t < 2, "fork", ifelse(side < 0, "down", "up")))
#'
#' result <- lineages(x, type, root = "stem")
#' result
#' head(result$position)
#' plot(result)
#' plot(result, "tree")
#' @export
lineages <- function(x, clusters = NULL, root = NULL, ends = NULL, root_rows = NULL, df = NULL,
                     standardize = FALSE, missing = "error", columns = NULL, resamples = 100,
                     seed = 0, threads = NULL, weights = NULL, time = NULL, lonlat = NULL) {
  clusters <- clusters_in(x, clusters, columns)
  time <- column_or_values(x, time, "time")
  lonlat_in <- lonlat_finder(lonlat, standardize)
  x <- named_points(x, columns, clusters, weights, time, lonlat_in = lonlat_in)
  given <- unless_null(clusters, encode_clusters, nrow(x))
  check_order(names(clusters), "clusters", rownames(x), "x")
  check_order(names(weights), "weights", rownames(x), "x")
  start <- if (is.null(time) || !is.null(c(root, root_rows))) {
    as_start(root, root_rows, given, x)
  } else {
    list(root_label = NULL, other_roots = character(), root_rows = NULL)
  }
  options <- c(start, list(
    time = as_timing(time, NULL, x)$time,
    lonlat = lonlat_in(column_names(x)),
    codes = if (!is.null(given)) replace(given$codes, is.na(given$codes), 0L) - 1L,
    labels = as.character(given$labels),
    ends = as_ends(ends, given),
    weights = as_weights(weights, nrow(x)),
    df = unless_null(df, as_number, "df"),
    standardize = as_flag(standardize, "standardize"),
    missing = as_missing(missing),
    resamples = as_count(resamples, "resamples"),
    seed = as_count(seed, "seed", most = 2^53),
    threads = as_threads(threads)
  ))
  result <- new_lineages(core_lineages(x, column_names(x), options), x, given, options)
  warn_of(result$warnings)
  result
}

as_start <- function(root, root_rows, given, x) {
  if (!is.null(root) && !is.null(root_rows)) refuse("pass either root or root_rows, not both.")
  by_rows <- function(rows, name) {
    list(root_label = NULL, other_roots = character(), root_rows = as_rows(rows, name, x))
  }
  if (!is.null(root_rows)) return(by_rows(root_rows, "root_rows"))
  if (is.null(given)) {
    if (is.null(root) || (is.character(root) && !any(root %in% rownames(x)))) {
      refuse(
        "without clusters, root must give the rows where the lineages begin: numbers, row names ",
        "or a mask."
      )
    }
    return(by_rows(root, "root"))
  }
  labels <- root_labels(root, given)
  list(root_label = labels[1], other_roots = labels[-1], root_rows = NULL)
}

# The core judges one label, or text. Several values of any other kind may be meant as rows.
root_labels <- function(root, given) {
  labels <- if (is.atomic(root) && !anyNA(root)) label_names(unique(root), given)
  if (!length(labels) || !(length(root) == 1 || is_text(root) || all(labels %in% given$labels))) {
    refuse(
      "root must be the label of the cluster where the lineages begin, or several such labels, ",
      "from ", listed(given$labels), ". To name rows, pass root_rows."
    )
  }
  labels
}

as_ends <- function(ends, given) {
  if (!length(ends)) return(character())
  if (is.null(given)) refuse("ends names clusters by their labels, so it needs clusters.")
  if (!is.atomic(ends) || anyNA(ends)) refuse("ends must be among ", listed(given$labels), ".")
  label_names(ends, given)
}

new_lineages <- function(found, x, given, options) {
  clusters <- fitted_clusters(found, given)
  labels <- clusters$labels
  is_integer <- clusters$numeric & grepl("^-?[0-9]+$", labels)
  tree <- new_tree(found$tree, labels, is_integer, column_names(x))
  as_lineages(new_assignment(found$rows, tree, x), c(verdict_fields(found$verdict), list(
    clusters = structure(clusters$codes, levels = labels, names = rownames(x), class = "factor"),
    centres = structure(nan_to_na(found$centres), dimnames = list(labels, colnames(x))),
    rivals = edge_frame(found$rivals, labels),
    plausible = lapply(found$plausible, function(tree) {
      tree$paths <- lapply(tree$paths, function(path) labels[path])
      tree$share <- nan_to_na(tree$share)
      tree
    }),
    df = stats::setNames(found$df, names(tree$paths)),
    warnings = as_utf8(found$warnings),
    findings = tree_finding_frame(found$findings, column_names(x), labels),
    converged = found$converged,
    options = options[c("missing", "seed")],
    row_weights = options$weights
  )))
}

# Those that were given, unless the core found them or split a label.
fitted_clusters <- function(found, given) {
  if (!length(found$codes)) return(given)
  list(
    labels = as_utf8(found$labels),
    codes = replace(found$codes, found$codes < 0, NA) + 1L,
    numeric = is.null(given) || given$numeric
  )
}

# The fields are sorted, so that stored lineages come back identical.
as_lineages <- function(assignment, more) {
  more <- more[order(names(more), method = "radix")]
  structure(c(assignment, more), class = c("midline_lineages", class(assignment)))
}
