# A fork from "stem", a line from "A" beside it, and a clump that nothing leads to.
cells <- fork(600)
along <- runif(300, 0, 3)
others <- rbind(cbind(along, -7), cbind(rep(12, 60), 6)) + rnorm(720, sd = 0.06)
x <- `rownames<-`(rbind(cells$x, others), paste0("cell", 1:960))
type <- c(cells$type, ifelse(along < 1.5, "A", "B"), rep("d\u00e9bris", 60))
time <- c(cells$time, along, rep(NA, 60))
off <- is.na(time)
weights <- seq_along(time) %% 3
paths <- list(down = c("stem", "fork", "down"), up = c("stem", "fork", "up"), B = c("A", "B"))

quietly <- function(code) suppressWarnings(code, classes = "midline_fit_warning")
named <- function(result, kind) unclass(result$findings$clusters[result$findings$kind == kind])
forest <- quietly(lineages(x, type, c("stem", "A")))

test_that("each root has a tree that orders its rows", {
  expect_identical(forest$paths, paths)
  expect_true(forest$converged)
  expect_identical(shared_length(forest, "up", "B"), 0)
  expect_gt(cor(forest$mean_position[!off], time[!off]), 0.97)
  expect_identical(quietly(lineages(x, type, root_rows = which(time < 0.3)))$paths, paths)
  expect_refusal(lineages(x, type, c("stem", "stalk")), '"stalk" is not a cluster')
  expect_refusal(lineages(x, type, off), "pass root_rows")
})

test_that("a disconnected cluster is told, and has no positions", {
  expect_warning(lineages(x, type, c("stem", "A")), "bris", class = "midline_fit_warning")
  expect_identical(named(forest, "disconnected"), list("d\u00e9bris"))
  expect_identical(unname(is.na(forest$mean_position)), off)
  expect_true(all(forest$outlier[off]))
  text <- paste(capture.output(print(summary(forest))), collapse = "\n")
  for (fact in c("from stem, A", "(60 on no lineage)", "off the tree", "note        disconn")) {
    expect_match(text, fact, fixed = TRUE)
  }
  expect_false(grepl("warning", text))
})

test_that("a forest is saved as version 2, and places its rows again", {
  text <- tree_to_json(forest)
  expect_match(text, '"version": 2', fixed = TRUE)
  expect_identical(tree_from_json(text), forest$tree)
  expect_identical(predict(tree_from_json(text), x), predict(forest))
  edited <- function(from, to) tree_from_json(sub(from, to, text, fixed = TRUE))
  expect_refusal(edited('"islands": [', '"islands": [[1], '), "must have 2 values")
  expect_refusal(edited('"islands"', '"isles"'), '"islands" must be a list')
  bare <- quietly(lineages(x[!off, ], type[!off], c("stem", "A")))
  expect_identical(tree_from_json(tree_to_json(bare)), bare$tree)
})

test_that("a split label gives way to its parts", {
  found <- quietly(lineages(cells$x, findInterval(cells$time, 0:2), 1))
  expect_identical(levels(found$clusters), c("1", "2", "3 (1)", "3 (2)"))
  expect_identical(named(found, "split_cluster"), list(c("3 (1)", "3 (2)")))
  expect_identical(nrow(unique(data.frame(found$clusters, cells$type))), 4L)
  expect_match(tree_to_json(found), '[1, 2, "3 (1)", "3 (2)"]', fixed = TRUE)
})

test_that("rows of weight 0, and those on no lineage, shape no curve or trend", {
  shifted <- x + cbind(0, 0.5 * (weights == 0))
  found <- quietly(lineages(shifted, type, c("stem", "A"), weights = weights))
  expect_lt(max(abs(curve_vertices(found$curves$B)[, 2] + 7)), 0.1)
  spoilt <- cbind(gene = ifelse(off | weights == 0, 100, time))
  expect_lt(max(vapply(trends(found, spoilt), function(each) max(each$fitted), 0)), 3.5)
  expect_lt(max(do.call(rbind, embed_curve(found, x))[, 1]), 3.5)
  expect_refusal(lineages(x, type, "stem", weights = 1:3), "weights")
})

test_that("pictures show what is off the trees", {
  expect_true(all(c("B", "60 rows on no lineage") %in% drawn_text(plot(forest))))
  expect_equal(drawn_points(plot(forest))[[2]], unname(x))
  far <- predict(forest, x + 1000 * off)
  expect_true("60 rows on no lineage, far ones not shown" %in% drawn_text(plot(far)))
  expect_true(all(c(type, "off the tree") %in% drawn_text(plot(forest, "tree"))))
})

test_that("each tree has one root marker", {
  for (embedding in list(NULL, cbind(x[, 1], x[, 2] + sin(x[, 1])))) {
    calls <- drawn(plot(forest, embedding = embedding), "C_plotXY")
    markers <- Filter(function(call) identical(as.numeric(call[[3]]), 21), calls)
    expect_length(markers, 1)
    expect_equal(sort(markers[[1]][[1]]$y), c(-7, 0), tolerance = 0.1, ignore_attr = TRUE)
  }
})

test_that("tradeSeq is not given the rows on no lineage", {
  expect_warning(
    inputs <- tradeseq_inputs(forest), 'left out 60 cells on no lineage.*"cell901"',
    class = "midline_fit_warning"
  )
  expect_identical(attr(inputs, "cells"), which(!off))
  expect_identical(inputs$cellWeights, forest$weights[!off, ])
  expect_identical(dimnames(inputs$pseudotime), list(rownames(x)[!off], names(paths)))
  expect_true(all(is.finite(inputs$pseudotime)))
  expect_refusal(tradeseq_inputs(predict(forest, x[off, ])), "no cell has a position")
})

test_that("a SingleCellExperiment keeps the trees, the findings and the weights", {
  skip_if_not_installed("SingleCellExperiment")
  blank <- SingleCellExperiment::SingleCellExperiment(
    list(logcounts = t(x)),
    colData = data.frame(type, code = match(type, unique(c("stem", "A", type))), w = weights),
    reducedDims = list(PCA = x)
  )
  sce <- through_rds(quietly(sce_lineages(blank, "type", c("stem", "A"), weights = "w")))
  expected <- quietly(lineages(x, type, c("stem", "A"), weights = weights))
  expected$findings <- without_rows(expected$findings)
  expect_identical(sce_get_lineages(sce), expected)
  expect_true("60 rows on no lineage" %in% drawn_text(sce_plot(sce[, 800:960])))
  roots <- function(...) {
    paths <- sce_get_tree(quietly(sce_lineages(blank, ..., resamples = 0)))$paths
    unique(vapply(paths, `[`, "", 1))
  }
  expect_setequal(roots("code", 1:2, groupby = "code"), c("1", "2"))
  expect_setequal(roots("type", c("A", "B")), c("A", "B"))
})
