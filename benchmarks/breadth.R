# The R jobs of breadth.py: Rscript breadth.R ROOT wall|cpu QUICK_SECONDS [WORD ...]
# Runs in the folder of inputs. Prints each job, its yardstick, and the seconds of both.
library(midline)
args <- commandArgs(trailingOnly = TRUE)
root <- args[1]
quick <- as.double(args[3])
words <- args[-(1:3)]
now <- if (args[2] == "cpu") function() sum(proc.time()[1:2]) else function() as.double(Sys.time())

counts <- function(name, rows) {
  values <- as.double(readBin(name, "raw", file.size(name)))
  Matrix::Matrix(matrix(values, nrow = rows, byrow = TRUE), sparse = TRUE)
}

experiment <- function(x, genes, ...) {
  colnames(genes) <- paste0("gene", seq_len(ncol(genes)))
  SingleCellExperiment::SingleCellExperiment(
    list(logcounts = Matrix::t(genes)),
    reducedDims = list(PCA = x, UMAP = x[, 1:2]), ...
  )
}

drawn <- function(picture) {
  grDevices::png("out.png", 640, 480)
  on.exit(grDevices::dev.off())
  force(picture)
}

timed <- read.csv("timed.csv")
x <- as.matrix(timed[names(timed) != "time"])
branching <- read.csv("forked.csv", colClasses = c(cluster = "character"))
forked <- as.matrix(branching[names(branching) != "cluster"])
degrees <- as.matrix(read.csv("track.csv"))
delayedAssign("genes", counts("genes.bin", nrow(x)))
delayedAssign("forked_genes", counts("forked_genes.bin", nrow(forked)))
delayedAssign("fit", fit_curve(x))
delayedAssign("boot", bootstrap(x, fit))
delayedAssign("found", lineages(forked, branching$cluster, root))
delayedAssign("smooth", trends(fit, genes))
delayedAssign("cells", sce_pseudotime(experiment(x, genes)))
delayedAssign("forked_cells", sce_lineages(
  experiment(forked, forked_genes, colData = branching["cluster"]), "cluster", root
))

yardsticks <- alist(
  svd = svd(x),
  regression = solve(crossprod(x), as.matrix(Matrix::crossprod(x, genes))),
  scatter = drawn(plot(x[, 1:2], pch = 16, cex = 0.5))
)
jobs <- list(
  svd = alist(
    fit = fit_curve(x),
    timed = fit_curve(x, time = timed$time),
    lonlat = fit_curve(degrees, lonlat = TRUE),
    project = predict(fit, x),
    profile = profile(fit),
    diagnose = diagnose(x, fit),
    bootstrap = bootstrap(x, fit),
    interval = interval(boot),
    lineages = lineages(forked, branching$cluster, root),
    `lineages-project` = predict(found, forked),
    `lineages-diagnose` = diagnose(forked, found),
    `lineages-bootstrap` = interval(bootstrap(forked, found)),
    embed = embed_curve(fit, x[, 1:2]),
    classic = principal_curve(x),
    save = list(save_curve(fit$curve, "saved.json"), load_curve("saved.json")),
    `save-lineages` = list(save_tree(found, "saved.json"), load_tree("saved.json")),
    `sce-fit` = sce_pseudotime(cells),
    `sce-project` = sce_project(cells, cells, key_added = "placed"),
    `sce-lineages` = sce_lineages(forked_cells, "cluster", root)
  ),
  regression = alist(
    trends = trends(fit, genes),
    compare = compare_trends(found, forked_genes),
    `sce-trends` = sce_trends(cells),
    `sce-compare` = sce_compare(forked_cells)
  ),
  scatter = alist(
    `plot-fit` = drawn(plot(fit)),
    `plot-band` = drawn(plot(boot)),
    `plot-lineages` = drawn(plot(found)),
    `plot-trend` = drawn(plot_trend(fit, genes, smooth, 1)),
    `plot-heatmap` = drawn(plot(smooth)),
    `sce-plot-lineages` = drawn(sce_plot(forked_cells, "UMAP"))
  )
)

# R counts CPU time in milliseconds, so a quick call is repeated until it can be measured.
mean_seconds <- function(call) {
  began <- now()
  runs <- 0
  while (runs == 0 || now() - began < 0.02) {
    suppressMessages(suppressWarnings(eval(call, globalenv())))
    runs <- runs + 1
  }
  (now() - began) / runs
}

seconds_of <- function(call) {
  # The inputs are made on first use, which is not part of the job.
  suppressMessages(suppressWarnings(mget(all.vars(call), globalenv(), ifnotfound = list(NULL))))
  first <- mean_seconds(call)
  if (first > quick) first else min(first, replicate(2, mean_seconds(call)))
}

for (yardstick in names(jobs)) {
  chosen <- grep(paste(words, collapse = "|"), names(jobs[[yardstick]]), value = TRUE)
  if (length(chosen) > 0) theirs <- seconds_of(yardsticks[[yardstick]])
  for (name in chosen) cat(name, yardstick, seconds_of(jobs[[yardstick]][[name]]), theirs, "\n")
}
