# Rows on a Y, with their clusters and their true distance from the root.
fork <- function(n = 400, seed = 1) {
  set.seed(seed)
  t <- runif(n, 0, 3)
  side <- sample(c(-1, 1), n, replace = TRUE)
  x <- cbind(a = t, b = side * pmax(t - 1.5, 0)) + rnorm(2 * n, sd = 0.06)
  rownames(x) <- paste0("cell", seq_len(n))
  type <- ifelse(t < 1, "stem", ifelse(t < 2, "fork", ifelse(side < 0, "down", "up")))
  list(x = x, type = type, time = t, side = side)
}

# Counts of genes that peak early, late, late on one side only, and not at all.
fork_genes <- function(cells) {
  set.seed(3)
  bump <- function(peak) 8 * exp(-3 * (cells$time - peak)^2)
  means <- cbind(late = bump(3), flat = 2, upper = bump(2.5) * (cells$side > 0), early = bump(0.5))
  means[] <- rpois(length(means), means)
  `rownames<-`(means, rownames(cells$x))
}

# A smooth map that no rotation undoes.
warp <- function(x) cbind(u = exp(x[, 1] / 2), v = x[, 2] + sin(2 * x[, 1]) / 2)

fork_sce <- function(cells = fork()) {
  genes <- Matrix::Matrix(t(fork_genes(cells)), sparse = TRUE)
  SingleCellExperiment::SingleCellExperiment(
    list(counts = genes, logcounts = log1p(genes)),
    colData = data.frame(type = cells$type, time = cells$time),
    reducedDims = list(PCA = cells$x, UMAP = warp(cells$x))
  )
}

# The counts, the log counts and the coordinates of fork_sce(), with no identities set.
fork_seurat <- function(cells = fork()) {
  genes <- Matrix::Matrix(t(fork_genes(cells)), sparse = TRUE)
  about <- data.frame(type = cells$type, time = cells$time, row.names = rownames(cells$x))
  object <- SeuratObject::CreateSeuratObject(genes, meta.data = about)
  object <- SeuratObject::SetAssayData(object, "data", new.data = log1p(genes))
  object[["pca"]] <- reduction(cells$x, "PC_")
  object[["umap"]] <- reduction(warp(cells$x), "UMAP_")
  object
}

reduction <- function(points, key, ...) {
  colnames(points) <- paste0(key, seq_len(ncol(points)))
  SeuratObject::CreateDimReducObject(points, key = key, assay = "RNA", ...)
}

through_rds <- function(object) {
  path <- tempfile()
  on.exit(unlink(path))
  saveRDS(object, path)
  readRDS(path)
}

# Counts of 150 genes in cells of very different depths. Only the first 30 follow the process, and
# of those the first 10 follow the upper fate.
deep_counts <- function(cells) {
  set.seed(5)
  depth <- exp(cells$time / 2 + rnorm(length(cells$time), sd = 0.3))
  logs <- matrix(0, length(depth), 150, dimnames = list(rownames(cells$x), paste0("g", 1:150)))
  logs[, 1:10] <- pmax(cells$time - 1.5, 0) * cells$side
  logs[, 11:30] <- outer(cells$time - 1.5, rep(c(-0.8, 0.8), 10))
  means <- 0.4 * depth * exp(logs)
  array(as.double(rpois(length(means), means)), dim(means), dimnames(means))
}

log_normalised <- function(counts) log1p(100 * counts / rowSums(counts))
