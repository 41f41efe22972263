cells <- fork()
counts <- deep_counts(cells)
genes <- log_normalised(counts)
totals <- unname(rowSums(counts))
pca <- prcomp(genes[, 1:60], rank. = 2)
about <- data.frame(
  type = cells$type, time = cells$time, batch = rep(c("a", "b"), 200), donor = rep(1:8, each = 50),
  row.names = rownames(counts)
)
sparse <- function(values) Matrix::Matrix(t(values), sparse = TRUE)
sce <- SingleCellExperiment::SingleCellExperiment(
  list(counts = sparse(counts), logcounts = sparse(genes)),
  colData = about, reducedDims = list(PCA = structure(pca$x, rotation = pca$rotation))
)
seurat <- SeuratObject::CreateSeuratObject(sparse(counts), meta.data = about)
seurat <- SeuratObject::SetAssayData(seurat, "data", new.data = sparse(genes))
seurat[["pca"]] <- reduction(pca$x, "PC_", loadings = `colnames<-`(pca$rotation, c("PC_1", "PC_2")))
containers <- lapply(list(sce, seurat), sce_lineages, "type", "stem", resamples = 0, df = 4)
result <- sce_get_lineages(containers[[1]])

depth_source <- function(object, ...) {
  records(sce_trends(object, "time", ...))$time_trends$params$depth
}

test_that("by default depth is adjusted for, and the genes of the PCA are cross-fitted", {
  expected <- trends(result, genes, depth = totals, fitted_to = 1:60)
  for (object in containers) {
    expect_equal(sce_get_trends(sce_trends(object)), expected)
    plain <- sce_trends(object, depth = FALSE, fitted_to = FALSE)
    expect_equal(sce_get_trends(plain), trends(result, genes, fitted_to = FALSE))
    along <- sce_trends(object, "midline_lineages_position_up")
    expect_identical(sce_get_trends(along)$cross_fitted, 60L)
    expect_true(sce_get_trends(sce_trends(object, "time"))$ranks_only)
  }
})

test_that("choosing genes changes neither their depth nor their folds", {
  for (object in containers) {
    some <- sce_get_trends(sce_trends(object, genes = c("g70", "g2")))$up
    expect_equal(some$p_value, sce_get_trends(sce_trends(object))$up$p_value[c("g2", "g70")])
  }
})

test_that("a fit on genes names its own, and a reduction without loadings names none", {
  few <- sce_pseudotime(sce[11:30, ], assay = "logcounts", df = 3)
  expect_identical(sce_get_trends(sce_trends(few))$cross_fitted, 20L)
  sce <- SingleCellExperiment::`reducedDim<-`(sce, "PCA", value = pca$x)
  expect_true(sce_get_trends(sce_trends(sce_pseudotime(sce, df = 3)))$ranks_only)
  renamed <- `rownames<-`(containers[[1]], toupper(colnames(genes)))
  expect_true(sce_get_trends(sce_trends(renamed))$up$ranks_only)
})

test_that("depth comes from totals that vary, the counts or the assay", {
  expect_identical(depth_source(sce), "the counts")
  sce$sizeFactor <- 1
  sce$sum <- totals
  expect_identical(depth_source(sce), "sum")
  expect_identical(depth_source(sce[1:5, ]), "sum")
  expect_identical(depth_source(sce, depth = "donor"), "donor")
  sce$sum <- NULL
  SummarizedExperiment::assay(sce, "counts") <- NULL
  expect_identical(depth_source(sce), "the assay")
  expect_null(depth_source(sce[1:5, ]))
})

test_that("Seurat's total of a few genes is no depth", {
  expect_identical(depth_source(seurat), "nCount_RNA")
  few <- subset(seurat, features = paste0("g", 1:5))
  few$nCount_RNA <- rowSums(counts[, 1:5])
  expect_null(depth_source(few))
  few$nCount_RNA <- totals
  expect_identical(depth_source(few), "nCount_RNA")
})

test_that("covariates, samples and groups are columns", {
  on_up <- function(...) {
    trends(result$position[, "up", drop = FALSE], genes, result$weights[, "up"],
           depth = totals, fitted_to = 1:60, ...)
  }
  for (object in containers) {
    adjusted <- sce_trends(object, lineage = "up", covariates = "batch", samples = "donor")
    expected <- on_up(covariates = about["batch"], samples = about$donor)
    expect_equal(sce_get_trends(adjusted), expected)
    grouped <- sce_trends(object, lineage = "up", groups = "batch")
    expect_equal(sce_get_trends(grouped), on_up(groups = about$batch))
    expect_true(all(c("a", "b") %in% drawn_text(sce_plot_trend(grouped[, 1:99], "g1"))))
    expect_refusal(sce_get_trends(grouped, lineage = "down"), "only the lineages \"up\"")
    expect_refusal(sce_trends(object, covariates = "plate"), "covariates must name a column")
    expect_refusal(sce_trends(object, covariates = replace(totals, 3, NA)), "cell 3 (\"cell3\")")
  }
})

test_that("comparisons are stored, follow a subset, and go with their fit", {
  expected <- compare_trends(result, genes, "end", depth = totals, fitted_to = 1:60)
  for (object in containers) {
    compared <- sce_compare(sce_pseudotime(object, df = 2), where = "end")
    expect_equal(sce_get_comparison(through_rds(compared)), expected)
    stored <- sce_table(compared, "rowData")$midline_lineages_compare_higher
    expect_identical(stored, unname(expected$higher))
    expect_equal(sce_get_comparison(compared[c("g2", "g9"), ])$levels, expected$levels[c(2, 9), ])
    again <- sce_lineages(compared, "type", "stem", resamples = 0, df = 3)
    expect_refusal(sce_get_comparison(again), "Run sce_compare() first")
    grouped <- sce_compare(object, "time", groups = "batch", genes = "g5")
    expect_identical(dimnames(sce_get_comparison(grouped, "time")$levels), list("g5", c("a", "b")))
  }
})

test_that("the heat map's strip has the clusters, or a column", {
  for (object in containers) {
    tested <- sce_trends(object)
    expect_true("stem" %in% drawn_text(sce_plot_heatmap(tested)))
    expect_true("a" %in% drawn_text(sce_plot_heatmap(tested, lineage = "up", color = "batch")))
    expect_length(drawn(sce_plot_heatmap(tested, "g1", color = FALSE), "C_raster"), 3)
  }
})
