cells <- fork()
colnames(cells$x) <- c("PC_1", "PC_2")
blank <- fork_seurat(cells)
counts <- fork_genes(cells)
genes <- log1p(counts)
curved <- sce_pseudotime(blank, root = "stem", df = 4)
branched <- sce_lineages(blank, "type", "stem")
fit <- fit_curve(cells$x, root = cells$type == "stem", df = 4)
result <- lineages(cells$x, cells$type, "stem")
expected <- trends(result, genes)

identified <- function(object, labels) SeuratObject::`Idents<-`(object, value = labels)
activated <- function(object, assay) SeuratObject::`DefaultAssay<-`(object, value = assay)
features <- function(object, assay = "RNA") object[[assay]][[]]
ours <- function(frame) grep("^midline", names(frame), value = TRUE)

test_that("stored results are those of the matrix", {
  expect_s4_class(branched, "Seurat")
  expect_true(methods::validObject(sce_trends(branched), test = TRUE))
  expect_identical(sce_get_lineages(branched), result)
  expect_identical(sce_get_fit(curved)[c("curve", "position", "data", "options")],
                   fit[c("curve", "position", "data", "options")])
  expect_identical(sce_get_curve(curved), fit$curve)
  expect_identical(sce_get_tree(branched), result$tree)
  expect_identical(sce_get_diagnosis(sce_diagnose(curved))$starts, diagnose(fit)$starts)
  expect_named(sce_get_diagnosis(sce_diagnose(branched)), names(diagnose(result)),
               ignore.order = TRUE)
})

test_that("the object that was passed is left as it was", {
  before <- through_rds(branched)
  sce_lineages(sce_trends(branched), "type", "up", resamples = 0)
  sce_trends(branched)
  expect_identical(branched, before)
})

test_that("results are plain columns that Seurat can fetch", {
  expect_false(any(vapply(branched[[]], is.matrix, NA)))
  fetched <- SeuratObject::FetchData(branched, ours(branched[[]]))
  expect_identical(fetched$midline_lineages_position_up, unname(result$position[, "up"]))
  expect_identical(fetched$midline_lineages_weight_down, unname(result$weights[, "down"]))
  spaced <- sce_lineages(blank, sub("up", "CD4+ T", cells$type), "stem", resamples = 0)
  part <- subset(spaced, cells = colnames(blank)[1:50])
  expect_equal(sce_get_lineages(part)$position[, "CD4+ T"], result$position[1:50, "up"])
})

test_that("identities are the clusters and the root's labels, once they are set", {
  labels_of <- function(...) sce_get_tree(sce_lineages(..., resamples = 0))$labels
  blank$other <- rev(cells$type)
  typed <- identified(blank, cells$type)
  expect_identical(sce_get_lineages(sce_lineages(typed, root = "stem")), result)
  expect_setequal(labels_of(typed, "ident", "stem", groupby = "ident"), cells$type)
  expect_true("0" %in% labels_of(typed, FALSE, "stem"))
  rooted <- sce_pseudotime(typed, root = "up", df = 2)
  expect_identical(rooted[[]]$midline_root, cells$type == "up")
  expect_refusal(sce_pseudotime(blank, root = "up"), "Say which column with groupby")
  blank$orig.ident <- rep(c("a", "b"), 200)
  expect_true("0" %in% labels_of(identified(blank, "orig.ident"), root = which.min(cells$time)))
})

test_that("trends of the normalised data go to the feature metadata", {
  tested <- sce_trends(branched)
  expect_equal(sce_get_trends(tested), expected)
  expect_equal(features(tested)$midline_lineages_trends_q_value_up, unname(expected$up$q_value))
  expect_false(any(vapply(features(tested), is.matrix, NA)))
  expect_equal(sce_get_trends(sce_trends(branched, lineage = "up"), lineage = 2), expected$up)
  some <- sce_trends(curved, genes = c("late", "early"))
  expect_equal(sce_get_trends(some), trends(fit, genes[, c(1, 4)]))
  expect_identical(is.na(features(some)$midline_trends_peak), c(FALSE, TRUE, TRUE, FALSE))
})

test_that("each assay has its own genes, whichever is active", {
  proteins <- cbind(CD4 = counts[, "upper"], CD8 = counts[, "early"])
  curved[["ADT"]] <- SeuratObject::CreateAssayObject(t(proteins))
  tested <- sce_trends(curved, assay = "ADT")
  expect_identical(SeuratObject::DefaultAssay(tested), "RNA")
  expect_equal(sce_get_trends(tested), trends(fit, proteins))
  expect_equal(sce_get_trends(sce_trends(activated(curved, "ADT"))), trends(fit, proteins))
  expect_length(ours(features(tested)), 0)
  expect_true("CD8" %in% drawn_text(sce_plot(tested, color = "CD8", assay = "ADT")))
  expect_length(drawn_points(sce_plot_trend(tested, "CD8")), 3)
  expect_length(ours(features(sce_trends(tested), "ADT")), 0)
  on_proteins <- sce_pseudotime(curved, assay = "ADT", df = 2)
  expect_identical(sce_get_curve(on_proteins)$columns, c("CD4", "CD8"))
  tested[["ADT"]] <- NULL
  expect_refusal(sce_get_trends(tested), 'assays, which are "RNA"')
  expect_equal(sce_get_trends(sce_trends(tested)), trends(fit, genes))
})

test_that("results survive saveRDS, subset and renaming", {
  part <- subset(through_rds(sce_trends(branched)), time > 1, features = c("early", "upper"))
  kept <- which(cells$time > 1)
  expect_identical(sce_get_lineages(part)$position, result$position[kept, ])
  expect_identical(sce_get_lineages(part)$clusters, result$clusters[kept])
  found <- sce_get_trends(part)$up
  expect_setequal(found$names, c("early", "upper"))
  expect_equal(found$fitted, expected$up$fitted[, found$names])
  renamed <- SeuratObject::RenameCells(part, add.cell.id = "a")
  expect_identical(names(sce_get_lineages(renamed)$distance), paste0("a_cell", kept))
})

test_that("a new result removes what it outdates, and nothing else", {
  tested <- sce_diagnose(sce_trends(branched))
  SeuratObject::Misc(tested, "mine") <- 1
  again <- sce_lineages(tested, "type", "up", resamples = 0)
  expect_named(SeuratObject::Misc(again), c("mine", "midline_lineages"))
  expect_identical(again[[]], sce_lineages(blank, "type", "up", resamples = 0)[[]])
  expect_false("midline_lineages_position_up" %in% names(again[[]]))
  expect_length(ours(features(again)), 0)
  expect_length(SeuratObject::Misc(again[["RNA"]]), 0)
  expect_refusal(sce_pseudotime(again, key_added = "mine"), "misc slot holds something else")
})

test_that("merged objects do not pass for one fit", {
  other <- SeuratObject::RenameCells(sce_pseudotime(blank, root = "up", df = 2), add.cell.id = "b")
  expect_refusal(sce_get_curve(merge(curved, other)), "no such result is stored")
})

test_that("an assay whose data lack some cells is refused", {
  curved@assays$part <- SeuratObject::CreateAssayObject(t(counts)[, 1:9])
  expect_refusal(sce_trends(curved, assay = "part"), 'no "data" layer with all the cells')
})

test_that("errors use Seurat's words", {
  expect_refusal(sce_pseudotime(blank, "PCA"), 'one of the reductions, which are "pca", "umap"')
  expect_refusal(sce_lineages(blank, "kind", "stem"), "must name a column of meta.data")
  expect_refusal(sce_pseudotime(blank, root = "tip"), "one column of meta.data")
  expect_refusal(sce_plot(curved, color = "kind"), "a column of meta.data")
  expect_refusal(fit_curve(blank), "Use sce_pseudotime()")
  branched[["midline_lineages_position_up"]] <- NULL
  expect_refusal(sce_trends(branched), 'meta.data has lost "midline_lineages_position_up"')
  blank$midline_distance <- 1
  expect_refusal(sce_pseudotime(blank, df = 2), "meta.data already has")
  rownames(blank@meta.data) <- NULL
  expect_error(sce_pseudotime(blank, df = 2), class = "midline_input_error")
})

test_that("cells are matched by name, in whatever order a part has them", {
  blank@meta.data <- blank@meta.data[400:1, ]
  blank@reductions$pca@cell.embeddings <- cells$x[c(2:400, 1), ]
  found <- sce_lineages(blank, "type", "stem")
  expect_equal(sce_get_lineages(found)$position[rownames(genes), ], result$position)
  expect_equal(sce_get_trends(sce_trends(found))$up$fitted, expected$up$fitted, tolerance = 1e-6)
  blank@reductions$pca@cell.embeddings <- cells$x[-6, ]
  expect_refusal(sce_pseudotime(blank), '("cell6"), column "PC_1"')
})

test_that("new cells are placed, unless their PCA is their own", {
  new <- fork(50, seed = 2)
  placed <- sce_project(fork_seurat(new), branched)
  expect_identical(sce_get_lineages(placed)$position, predict(result, unname(new$x))$position,
                   ignore_attr = TRUE)
  with_loadings <- function(values) {
    loadings <- matrix(values, 4, dimnames = list(colnames(genes), colnames(cells$x)))
    blank[["pca"]] <- reduction(cells$x, "PC_", loadings = loadings)
    blank
  }
  reference <- sce_pseudotime(with_loadings(1:8 / 10), df = 3)
  expect_silent(sce_project(with_loadings(1:8 / 10), reference))
  expect_refusal(sce_project(with_loadings(-(1:8) / 10), reference), "its loadings differ")
})

test_that("cells are drawn on umap", {
  expect_equal(
    drawn_points(sce_plot(branched)), drawn_points(plot(result, embedding = warp(cells$x)))
  )
  expect_true("stem" %in% drawn_text(sce_plot(identified(curved, cells$type), color = "ident")))
  expect_equal(
    drawn_points(sce_plot_trend(sce_trends(branched), "upper")),
    drawn_points(plot_trend(result, genes, expected, "upper"))
  )
})
