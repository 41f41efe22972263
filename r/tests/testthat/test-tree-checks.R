cells <- fork()
x <- cells$x
result <- lineages(x, cells$type, "stem")

test_that("a diagnosis of lineages has their verdict and their trees", {
  checks <- diagnose(result)
  expect_identical(checks$trust, "sound")
  expect_identical(checks$trees$share, 1)
  expect_identical(checks$trees$tree[[1]]$paths, result$tree$paths)
  expect_identical(capture.output(checks)[1], capture.output(result)[1])
  expect_identical(diagnose(x, result)$trees, checks$trees)
  expect_refusal(diagnose(x[rev(seq_len(nrow(x))), ], result), "not the data")
})

test_that("intervals lie about the positions, on all lineages or on one", {
  refits <- bootstrap(result, replicates = 20)
  bounds <- interval(refits)
  expect_true(all(bounds[, "lower"] <= result$mean_position))
  expect_true(all(bounds[, "upper"] >= result$mean_position))
  expect_gt(median(bounds[, "upper"] - bounds[, "lower"]), 0)
  up <- interval(refits, lineage = "up")
  expect_identical(up, interval(refits, lineage = 2))
  expect_identical(is.na(up[, "lower"]), is.na(result$position[, "up"]))
  expect_refusal(band(refits), "lineages have no band")
})

test_that("a SingleCellExperiment keeps the diagnosis until the next fit", {
  skip_if_not_installed("SingleCellExperiment")
  sce <- through_rds(sce_diagnose(sce_lineages(fork_sce(cells), "type", "stem")))
  expect_identical(capture.output(sce_get_diagnosis(sce)), capture.output(diagnose(result)))
  expect_null(sce_lineages(sce, "type", "stem")$midline_lineages_diagnosis_findings)

  sce <- through_rds(sce_diagnose(sce_pseudotime(fork_sce(cells))))
  expect_identical(sce_get_diagnosis(sce)$trust, "doubtful")
  expect_match(levels(sce$midline_diagnosis_findings), "branching", all = FALSE)
})
