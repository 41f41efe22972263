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

through_rds <- function(object) {
  path <- tempfile()
  on.exit(unlink(path))
  saveRDS(object, path)
  readRDS(path)
}
