cells <- fork()
result <- lineages(cells$x, cells$type, "stem")
inputs <- expect_silent(tradeseq_inputs(result))

test_that("lineages give whole matrices, named by leaf", {
  expect_named(inputs, c("pseudotime", "cellWeights"))
  expect_identical(attr(inputs, "cells"), 1:400)
  expect_identical(inputs$cellWeights, result$weights)
  expect_true(all(rowSums(inputs$cellWeights) > 0))
  expect_identical(replace(inputs$pseudotime, result$weights == 0, NA), result$position)
})

test_that("a position of weight 0 follows the true time, within the lineage's range", {
  for (leaf in c("down", "up")) {
    filled <- inputs$pseudotime[, leaf]
    away <- result$weights[, leaf] == 0
    expect_gt(cor(filled[away], cells$time[away]), 0.95)
    expect_identical(range(filled), range(result$position[, leaf], na.rm = TRUE))
  }
})

test_that("a curve gives one column, without its dropped rows", {
  x <- unname(parabola()[, ])
  x[7, 1] <- NA
  fit <- fit_curve(x, df = 4, missing = "drop")
  expect_warning(one <- tradeseq_inputs(fit), "left out 1 cell .*: 7")
  expect_identical(one$pseudotime, cbind(curve = fit$position[-7]))
  expect_identical(one$cellWeights, cbind(curve = rep(1, 199)))
  expect_identical(attr(one, "cells"), (1:200)[-7])
})

test_that("containers give the same, for the cells that they now have", {
  for (blank in list(fork_sce(cells), fork_seurat(cells))) {
    both <- sce_pseudotime(sce_lineages(blank, "type", "stem"), df = 3)
    expect_identical(tradeseq_inputs(both, "midline_lineages"), inputs)
    expect_identical(colnames(tradeseq_inputs(both, "midline")$pseudotime), "curve")
    expect_refusal(tradeseq_inputs(both), "Set key")
    up <- which(cells$type == "up")
    expect_warning(part <- tradeseq_inputs(both[, up], "midline_lineages"), 'lineage "down"')
    expect_identical(part$pseudotime, result$position[up, "up", drop = FALSE])
  }
  expect_refusal(tradeseq_inputs(result, "midline"), "key chooses")
  expect_refusal(tradeseq_inputs(result$position), "not matrix")
})
