# Chooses the coordinates of the cells. A place is a list of `dimred` or else `assay`, the `index`
# of the columns or genes, and their `names`. A saved fit says by those names where the coordinates
# of new cells are to be found.

# Genes serve without a PCA only if they are no wider than one.
most_genes <- 50

as_dimred <- function(sce, dimred) {
  present <- dimred_names(sce)
  if (!is_string(dimred) || !dimred %in% present) {
    refuse(
      "dimred must name one of the ", term(sce, "dimred"), "s, which are ", listed(present), "."
    )
  }
  dimred
}

as_assay <- function(sce, assay) {
  present <- adapter(sce)$assays(sce)
  if (is.null(assay)) {
    assay <- adapter(sce)$default_assay(sce)
    if (is.numeric(assay)) return(assay)
  }
  if (!is_string(assay) || !assay %in% present) {
    refuse("assay must name one of the assays, which are ", listed(present), ".")
  }
  assay
}

# The source that the user named, if any.
named_source <- function(sce, dimred, assay) {
  if (!is.null(dimred) && !is.null(assay)) {
    refuse("pass either dimred or assay, not both: each names the coordinates.")
  }
  if (!is.null(dimred)) return(list(dimred = as_dimred(sce, dimred)))
  if (!is.null(assay)) list(assay = as_assay(sce, assay))
}

default_source <- function(sce) {
  present <- dimred_names(sce)
  pca <- adapter(sce)$pca
  if (pca %in% present) return(list(dimred = pca))
  if (gene_count(sce) %in% seq_len(most_genes)) return(list(assay = as_assay(sce, NULL)))
  dimred <- term(sce, "dimred")
  refuse(
    "there is no ", dimred, " ", quoted(pca), ", and ", plural(gene_count(sce), "gene"), ". Run a ",
    "PCA first, or set dimred. The ", dimred, "s are ", listed(present), "."
  )
}

source_names <- function(sce, source) {
  if (is.null(source$dimred)) {
    names <- gene_names(sce, source$assay)
    return(if (is.null(names)) sprintf("gene_%d", seq_len(gene_count(sce))) else names)
  }
  points <- adapter(sce)$dimred(sce, source$dimred)
  names <- column_names(points)
  if (is.null(names)) sprintf("%s_%d", source$dimred, seq_len(ncol(points))) else names
}

describe_source <- function(source) quoted(paste(c(source$dimred, source$assay)))

place_in <- function(source, index, names) c(source, list(index = index, names = names[index]))

# The coordinates to fit.
choose_place <- function(sce, dimred, n_dimred, assay) {
  source <- named_source(sce, dimred, assay)
  if (is.null(source)) source <- default_source(sce)
  names <- source_names(sce, source)
  if (is.null(n_dimred)) {
    n_dimred <- length(names)
  } else if (is.null(source$dimred)) {
    refuse("n_dimred counts components, but the coordinates are genes. Leave it out.")
  }
  if (!are_names(names)) refuse("some genes have the same name, or none. Make the names unique.")
  place_in(source, seq_len(as_count(n_dimred, "n_dimred", 1, length(names))), names)
}

# A fit's coordinates: found by name or, in a reduction that was asked for, in order.
match_place <- function(sce, curve, source) {
  wanted <- curve$columns
  count <- length(curve$centre)
  if (is.null(source)) source <- source_of(sce, wanted)
  names <- source_names(sce, source)
  genes <- is.null(source$dimred)
  # Taken in order, other genes or too few components would pass for the fit's.
  if (!is.null(wanted) && (genes || any(wanted %in% names))) {
    return(place_in(source, named_index(wanted, names, source), names))
  }
  if (length(names) < count || (genes && length(names) > count)) {
    refuse(
      "the fit has ", plural(count, "column"), ", but ", describe_source(source), " has ",
      length(names), "."
    )
  }
  place_in(source, seq_len(count), if (is.null(wanted)) names else wanted)
}

named_index <- function(wanted, names, source) {
  absent <- setdiff(wanted, names)
  if (length(absent)) {
    refuse(describe_source(source), " lacks the fit's ", first_few(quoted(absent)), ".")
  }
  if (sum(names %in% wanted) > length(wanted)) {
    refuse("some of the fit's genes are here twice. Keep one of each.")
  }
  match(wanted, names)
}

# The one source that has columns with these names.
source_of <- function(sce, wanted) {
  if (is.null(wanted)) return(default_source(sce))
  has_them <- function(dimred) any(wanted %in% source_names(sce, list(dimred = dimred)))
  found <- Filter(has_them, dimred_names(sce))
  if (length(found) == 1) return(list(dimred = found))
  if (length(found)) refuse(listed(found), " all have the fit's columns. Choose one with dimred.")
  if (any(wanted %in% source_names(sce, list()))) return(list(assay = as_assay(sce, NULL)))
  refuse(
    "the cells lack the fit's coordinates ", first_few(quoted(wanted), 3), ". Put them in the ",
    "fit's space, with its own PCA, or say with dimred which ", term(sce, "dimred"), " holds them."
  )
}

# Where a stored fit took its coordinates from.
stored_source <- function(sce, entry) {
  source <- entry$params
  if (is.numeric(source$assay)) return(list(assay = as_assay(sce, NULL)))
  introduce_refusal(
    named_source(sce, source$dimred, source$assay),
    "the fit's coordinates were in ", describe_source(source), ", which is not here: "
  )
}

place_params <- function(place) list(dimred = place$dimred, assay = place$assay)

# A dense matrix with a row for each cell.
read_place <- function(sce, place) {
  points <- if (is.null(place$dimred)) {
    genes <- adapter(sce)$values(sce, place$assay)
    t(as.matrix(genes[place$index, , drop = FALSE]))
  } else {
    all <- adapter(sce)$dimred(sce, place$dimred)
    as.matrix(all[, place$index, drop = FALSE])
  }
  dimnames(points) <- list(colnames(sce), place$names)
  as_points(points, describe_source(place))
}

# A row for each gene, if the coordinates are a PCA that keeps its loadings.
loadings_of <- function(sce, place) {
  if (is.null(place$dimred)) return(NULL)
  rotation <- adapter(sce)$loadings(sce, place$dimred)
  if (!is.matrix(rotation) || ncol(rotation) < max(place$index)) return(NULL)
  if (is.null(rownames(rotation))) rownames(rotation) <- seq_len(nrow(rotation))
  rotation[, place$index, drop = FALSE]
}

# What a fit keeps to know its PCA again, if it is in one.
space_of <- function(sce, place) {
  loadings <- loadings_of(sce, place)
  core_space_of(read_place(sce, place), rownames(loadings), loadings)
}
