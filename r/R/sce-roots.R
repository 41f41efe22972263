# Finds the cells that `root` names: by name, by number, by a mask or by a label.

root_mask <- function(sce, root, groupby) {
  if (is.null(root) && is.null(groupby)) return(NULL)
  if (!all(is.atomic(root), length(root) > 0, !anyNA(root))) {
    refuse("root must be cell names, numbers, a mask or a cluster's label, with no NA.")
  }
  if (!is.null(groupby)) return(labelled_cells(sce, root, groupby))
  if (is_text(root)) return(named_cells(sce, unique(as.character(root))))
  if (is.logical(root)) check_order(names(root), "root", colnames(sce), "the cells")
  cells <- seq_len(ncol(sce))
  cells %in% as_rows(root, "root", as.matrix(cells))
}

is_text <- function(values) is.character(values) || is.factor(values)

labelled_cells <- function(sce, root, groupby) {
  values <- user_column(sce, groupby, "groupby")
  found <- sort(unique(values))
  given <- list(labels = label_text(found), numeric = is.numeric(found))
  wanted <- label_names(root, given)
  absent <- setdiff(wanted, given$labels)
  if (length(absent)) {
    refuse(
      "no cell has ", listed(absent), " in ", quoted(groupby), ". Choose root from ",
      listed(given$labels), "."
    )
  }
  values %in% found[given$labels %in% wanted]
}

# Text that may be names or labels must mean the same cells either way.
named_cells <- function(sce, wanted) {
  columns <- label_columns(sce)
  are_cells <- all(wanted %in% colnames(sce))
  holders <- Filter(function(values) all(wanted %in% values), columns)
  # Seurat keeps a column for each resolution, with the same labels, and one of them is active.
  active <- adapter(sce)$identities(sce)
  if (all(wanted %in% active)) holders <- list(ident = active)
  meanings <- unique(lapply(c(if (are_cells) list(colnames(sce)), holders), `%in%`, wanted))
  if (!length(meanings)) refuse_unknown_root(sce, wanted, columns)
  if (length(meanings) > 1) {
    refuse(
      "root ", listed(wanted), " is ", if (are_cells) "the name of a cell and ", "a label in ",
      listed(names(holders)), ". Say which column with groupby",
      if (are_cells) ", or give the cell's number", "."
    )
  }
  if (!length(holders) && sum(meanings[[1]]) > length(wanted)) {
    refuse("several cells share a name in root. Make the names unique, or give numbers.")
  }
  meanings[[1]]
}

# Our own are left out, so that a second run reads the root as the first did.
label_columns <- function(sce) {
  names <- setdiff(names(user_columns(sce)), written(records(sce), "colData"))
  columns <- lapply(stats::setNames(nm = names), user_column, sce = sce, what = "root")
  Filter(function(values) !is.array(values) && is_text(values), columns)
}

refuse_unknown_root <- function(sce, wanted, columns) {
  labels <- lapply(columns, function(values) as.character(sort(unique(values))))
  labels <- utils::head(labels[lengths(labels) < ncol(sce)], 8)
  choices <- sprintf(" %s has %s.", quoted(names(labels)), vapply(labels, listed, ""))
  refuse(
    "root ", first_few(quoted(setdiff(wanted, colnames(sce)))), " is neither the name of a cell ",
    "nor a label within one column of ", term(sce, "colData"), ".", paste(choices, collapse = "")
  )
}

# lineages()' `root` if that has clusters' labels, and otherwise its `root_rows`.
lineage_start <- function(sce, root, root_cells, groupby, clusters, given) {
  if (!is.null(root_cells)) {
    if (!is.null(root)) refuse("pass either root or root_cells, not both.")
    return(list(root_rows = root_mask(sce, root_cells, groupby)))
  }
  if (is.null(groupby) && !is.null(given)) {
    if (is.null(root) || are_clusters(sce, root, given)) return(list(root = root))
    clusters <- paste0("root is none of the clusters ", listed(given$labels), ". Taken as cells, ")
    return(list(root_rows = introduce_refusal(root_mask(sce, root, NULL), clusters)))
  }
  if (is.null(root)) refuse("pass root: the cluster or the cells where the lineages begin.")
  # As cells, two clusters that touch would be one root.
  if (is_same_column(sce, groupby, clusters)) return(list(root = root))
  list(root_rows = root_mask(sce, root, groupby))
}

is_same_column <- function(sce, groupby, clusters) {
  !is.null(groupby) && identical(unname(user_column(sce, groupby, "groupby")), unname(clusters))
}

# Several numbers are cells. So may several labels be, if cells have those names.
are_clusters <- function(sce, root, given) {
  if (length(root) < 2) return(is_cluster(root, given))
  is_text(root) && all(root %in% given$labels) && !all(root %in% colnames(sce))
}

# Where the labels are numbers, or text that reads as numbers, a slip must not pass for a cell.
is_cluster <- function(root, given) {
  if (!is_label(root)) return(FALSE)
  label <- label_names(root, given)
  if (!is.numeric(root)) return(label %in% given$labels)
  if (!given$numeric && label %in% given$labels) {
    refuse(
      "root ", label, " may be a cluster or the number of a cell. Pass root = ", quoted(label),
      " for the cluster, or root_cells = ", label, " for the cell."
    )
  }
  all(grepl("^-?[0-9.]+$", given$labels))
}
