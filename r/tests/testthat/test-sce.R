suppressPackageStartupMessages(library(SingleCellExperiment))

cells <- fork()
blank <- fork_sce(cells)
genes <- log1p(fork_genes(cells))
curved <- sce_pseudotime(blank, root = "stem", df = 4)
branched <- sce_lineages(blank, "type", "stem")
fit <- fit_curve(cells$x, root = cells$type == "stem", df = 4)
result <- lineages(cells$x, cells$type, "stem")

test_that("no export masks a name of R or of Bioconductor", {
  others <- c(
    "base", "stats", "graphics", "grDevices", "utils", "methods", "Matrix", "S4Vectors",
    "DelayedArray", .packages()
  )
  theirs <- unlist(lapply(setdiff(others, c("midline", "princurve")), getNamespaceExports))
  # The bootstrap's band() shares its name with Matrix's, as the manual says.
  expect_identical(intersect(getNamespaceExports("midline"), theirs), "band")
})

test_that("stored results are those of the matrix", {
  expect_identical(curved$midline_position, unname(fit$position))
  restored <- sce_get_fit(curved)
  expect_identical(restored[c("curve", "position", "data", "options")],
                   fit[c("curve", "position", "data", "options")])
  expect_identical(diagnose(restored)$starts, diagnose(fit)$starts)
  expect_identical(sce_get_lineages(branched), result)
  expect_identical(branched$midline_lineages_positions[, "up"], unname(result$position[, "up"]))
})

test_that("each lineage's positions are a plain column, until a rerun has no such leaf", {
  expect_identical(branched$midline_lineages_position_up, unname(result$position[, "up"]))
  along <- sce_trends(branched, "midline_lineages_position_up")
  again <- sce_lineages(along, "type", "up", resamples = 0)
  expect_setequal(
    grep("position_", names(colData(again)), value = TRUE),
    c("midline_lineages_position_down", "midline_lineages_position_stem")
  )
  expect_named(metadata(again), "midline_lineages")
})

test_that("cells of one kind of container are placed on the other's fit", {
  placed <- sce_project(fork_seurat(cells), branched, dimred = "pca")
  expect_equal(placed[[]]$midline_lineages_position_up, unname(result$position[, "up"]))
  back <- sce_project(blank, placed, dimred = "PCA")
  expect_equal(back$midline_lineages_positions, branched$midline_lineages_positions)
})

test_that("a root is names, numbers, a mask or a label", {
  root_of <- function(...) which(sce_pseudotime(blank, df = 2, ...)$midline_root)
  up <- which(cells$type == "up")
  blank$code <- as.integer(factor(cells$type))
  for (root in list(up, colnames(blank)[up], cells$type == "up", "up", factor("up"))) {
    expect_identical(root_of(root = root), up)
  }
  expect_identical(root_of(root = 4, groupby = "code"), up)
  expect_refusal(root_of(root = "tip"), '"type" has "down", "fork", "stem", "up"')
  expect_refusal(root_of(root = 9, groupby = "code"), 'from "1", "2", "3", "4"')
  expect_refusal(root_of(root = 401), "from 1 to 400")
  blank$other <- rev(cells$type)
  expect_refusal(root_of(root = "up"), "Say which column with groupby")
  colnames(blank)[2] <- "cell1"
  expect_refusal(root_of(root = "cell1"), "share a name")
})

test_that("the root of lineages is a cluster, or cells", {
  root_of <- function(...) sce_get_tree(sce_lineages(blank, ..., resamples = 0))$paths[[1]][1]
  blank$code <- as.integer(factor(cells$type))
  blank$label <- factor(blank$code)
  first <- which.min(cells$time)
  expect_identical(root_of("type", colnames(blank)[first]), "stem")
  expect_identical(root_of("type", first), "stem")
  expect_identical(root_of("code", 4), "4")
  expect_identical(root_of("label", "stem"), "3")
  expect_identical(root_of("label", root_cells = first), "3")
  expect_identical(root_of(root = "stem"), "0")
  expect_refusal(root_of("label", 3), "may be a cluster or the number of a cell")
  expect_refusal(root_of("label", 5), '"1", "2", "3", "4"')
  expect_refusal(root_of("code", "tip"), '"1", "2", "3", "4"')
  expect_refusal(root_of("kind", "stem"), "must name a column of colData")
  expect_refusal(root_of(), "pass root")
})

test_that("coordinates are a reducedDim, its leading columns, or genes", {
  columns <- function(sce, ...) sce_get_curve(sce_pseudotime(sce, df = 2, ...))$columns
  expect_identical(columns(blank, "UMAP", n_dimred = 1), "u")
  expect_identical(columns(blank, assay = "counts"), rownames(blank))
  expect_refusal(columns(blank, "TSNE"), '"PCA", "UMAP"')
  expect_refusal(columns(blank, n_dimred = 3), "from 1 to 2")
  reducedDims(blank)$PCA <- unname(cells$x)
  expect_identical(columns(blank), c("PCA_1", "PCA_2"))
  reducedDims(blank)$PCA[6, 2] <- NA
  expect_refusal(columns(blank), 'cell 6 ("cell6"), column "PCA_2"')
  reducedDims(blank) <- list()
  expect_identical(columns(blank), rownames(blank))
  expect_refusal(columns(blank[rep(1:4, 20), ]), "Run a PCA first")
  expect_refusal(columns(cells$x), "must be a SingleCellExperiment")
  expect_refusal(lineages(blank, cells$type, "stem"), "sce_lineages()")
})

test_that("trends go to rowData", {
  tested <- sce_trends(curved)
  expected <- trends(fit, genes)
  expect_equal(sce_get_trends(tested), expected)
  expect_equal(rowData(tested)$midline_trends_q_value, unname(expected$q_value))
  rowData(blank)$held_out <- c(TRUE, NA, FALSE, TRUE)
  some <- sce_trends(blank, "time", genes = "held_out", assay = "counts")
  expect_identical(is.na(rowData(some)$time_trends_peak), c(FALSE, TRUE, TRUE, FALSE))
  expect_equal(sce_get_trends(some, "time"), trends(cells$time, expm1(genes[, c(1, 4)])))
  assay(curved, "logcounts") <- DelayedArray::DelayedArray(t(genes))
  expect_equal(sce_get_trends(sce_trends(curved)), expected)
})

test_that("trends take the fit's weights and its period", {
  weights <- rep(1:2, 200)
  loop <- sce_pseudotime(blank, closed = TRUE, df = 9, weights = weights)
  found <- sce_get_trends(sce_trends(loop, weights = "time"))
  period <- sce_get_curve(loop)$length
  expect_equal(found, trends(loop$midline_position, genes, weights * cells$time, period = period))
})

test_that("lineages have trends each", {
  expected <- trends(result, genes)
  tested <- sce_trends(branched)
  expect_equal(sce_get_trends(tested), expected)
  expect_equal(rowData(tested)$midline_lineages_trends_peak[, "up"], unname(expected$up$peak))
  second <- sce_trends(branched, lineage = "up")
  expect_equal(sce_get_trends(second, lineage = 2), expected$up)
  expect_refusal(sce_get_trends(second, lineage = 1), "only the lineages \"up\"")
  expect_warning(sce_trends(branched[, cells$type == "up"]), "no cell is on lineage \"down\"")
  expect_refusal(sce_trends(curved, lineage = 1), "is not one")
})

test_that("results survive saveRDS, subsetting and renaming", {
  kept <- c(300:201, 7)
  part <- through_rds(sce_trends(branched))[c("early", "late"), kept]
  expect_identical(sce_get_lineages(part)$position, result$position[kept, ])
  expect_identical(sce_get_lineages(part)$clusters, result$clusters[kept])
  expect_equal(sce_get_trends(part)$up$fitted, trends(result, genes)$up$fitted[, c(4, 1)])
  expect_equal(sce_get_trends(part[1, 1])$up$peak, trends(result, genes)$up$peak[4])
  colnames(part) <- rev(colnames(part))
  expect_identical(names(sce_get_lineages(part)$distance), colnames(part))
  expect_warning(some <- sce_get_fit(through_rds(curved)[, kept]), "fitted to 400 cells")
  expect_identical(some$options$root, which(cells$type[kept] == "stem"))
})

test_that("combined objects keep one fit, and refuse two", {
  join <- SingleCellExperiment::cbind
  expect_identical(sce_get_lineages(join(branched[, 1:9], branched[, 10:400])), result)
  mixed <- join(curved, sce_pseudotime(blank, root = "up", df = 2))
  expect_refusal(sce_trends(mixed), "were combined")
  expect_named(metadata(sce_pseudotime(mixed, df = 2)), "midline")
})

test_that("a new result removes what it outdates, and nothing else", {
  tested <- sce_trends(sce_trends(sce_trends(curved), "time"), "midline_position")
  again <- sce_pseudotime(tested, df = 2)
  expect_setequal(names(metadata(again)), c("midline", "time_trends"))
  expect_true(all(startsWith(names(rowData(again)), "time_trends")))
  expect_null(again$midline_root)
  metadata(blank)$mine <- 1
  blank$own_distance <- 1
  expect_refusal(sce_pseudotime(blank, key_added = "mine"), "holds something else")
  expect_refusal(sce_pseudotime(blank, key_added = "own", df = 2), "already has \"own_distance\"")
  expect_refusal(sce_trends(blank), "Run sce_pseudotime() or sce_lineages() first")
  expect_refusal(sce_trends(sce_lineages(curved, "type", "stem")), "Set key")
})

test_that("lost or changed inputs are noticed", {
  reducedDims(branched)$PCA <- -cells$x
  expect_refusal(drawn_points(sce_plot(branched, "PCA")), "\"PCA\" has changed")
  curved$midline_position <- NULL
  expect_refusal(sce_trends(curved), "has lost \"midline_position\"")
})

test_that("new cells are placed on a stored or a saved fit", {
  new <- fork(50, seed = 2)
  fresh <- fork_sce(new)
  path <- tempfile()
  save_tree(result, path)
  for (reference in list(branched, result, result$tree, path)) {
    expect_identical(sce_get_lineages(sce_project(fresh, reference)), predict(result, new$x))
  }
  save_curve(fit, path)
  for (reference in list(curved, fit, path)) {
    expect_identical(sce_project(fresh, reference)$midline_position, predict(fit, new$x)$position)
  }
  expect_refusal(sce_get_fit(sce_project(fresh, fit)), "were placed")
  reducedDims(fresh) <- list(mapped = unname(new$x))
  expect_refusal(sce_project(fresh, path), "lack the fit's coordinates")
  placed <- sce_project(fresh, curved, dimred = "mapped", key_added = "on")
  expect_identical(placed$on_position, predict(fit, new$x)$position)
  expect_equal(drawn_points(sce_plot(placed, lines = FALSE))[[2]], unname(new$x))
  reducedDims(fresh) <- list(one = new$x, two = new$x)
  expect_refusal(sce_project(fresh, path), "Choose one with dimred")
})

test_that("genes are matched by name", {
  reference <- sce_pseudotime(blank, assay = "logcounts", df = 3)
  expect_identical(sce_project(blank[4:1, ], reference)$midline_position,
                   reference$midline_position)
  expect_refusal(sce_project(blank[1:3, ], reference), "lacks the fit's \"early\"")
})

test_that("cells far away get a warning, and a PCA of their own is refused", {
  expect_silent(sce_project(blank, curved))
  moved <- function(points, reference = curved) {
    reducedDims(blank)$PCA <- points
    sce_project(blank, reference)
  }
  expect_warning(moved(cells$x + 50), "100% of the cells are far", class = "midline_fit_warning")
  own <- function(points, rotation = NULL) {
    structure(sweep(points, 2, colMeans(points)), rotation = rotation)
  }
  reducedDims(blank)$PCA <- own(cells$x, diag(2))
  path <- save_curve(sce_get_curve(sce_pseudotime(blank)), tempfile())
  expect_silent(sce_project(blank, path))
  expect_refusal(moved(own(-cells$x), path), "centred on their own mean")
  expect_refusal(moved(own(cells$x, -diag(2)), path), "its loadings differ")
  reducedDims(blank)$PCA <- own(cells$x * 1.01)
  expect_silent(sce_project(blank, path, same_space = TRUE))
})

test_that("cells are drawn on UMAP, or on the fit's own coordinates", {
  expect_identical(
    drawn_points(sce_plot(branched)), drawn_points(plot(result, embedding = warp(cells$x)))
  )
  expect_identical(
    drawn_points(sce_plot(curved, "PCA", show = 2:1)), drawn_points(plot(fit, show = 2:1))
  )
  expect_true("late" %in% drawn_text(sce_plot(curved, color = "late")))
  expect_true("stem" %in% drawn_text(sce_plot(curved, color = "type")))
  expect_refusal(drawn_points(sce_plot(curved, color = "kind")), "neither a gene")
  named <- function(kept) drawn_text(sce_plot(branched[, kept], color = "position"))
  expect_true("down" %in% named(cells$type != "up"))
  expect_false("down" %in% named(cells$type == "up"))
  tested <- sce_trends(branched, genes = c("upper", "early"))
  expect_equal(
    drawn_points(sce_plot_trend(tested, "upper")),
    drawn_points(plot_trend(result, genes, trends(result, genes), "upper"))
  )
  expect_length(drawn_points(sce_plot_trend(tested, lineage = "up")), 2 * 3)
  expect_refusal(drawn_points(sce_plot_trend(tested, "flat")), "not tested")
})
