# What midline 0.1.0 stored still opens, and gives the positions that it gave then.
stored <- function(name) readRDS(test_path("stored-0.1.0", name))

test_that("a fit from 0.1.0 is described and places its rows", {
  fit <- stored("fit.rds")
  expect_output(print(summary(fit)), "240 rows")
  expect_equal(predict(fit, fit$data)$position, fit$position, ignore_attr = TRUE, tolerance = 1e-10)
})

test_that("results from 0.1.0 are given no verdict", {
  for (name in c("fit.rds", "lineages.rds")) {
    expect_null(stored(name)$trust)
    expect_no_match(capture.output(print(stored(name))), "^Trust|^  (doubt|note) ")
  }
  expect_output(print(stored("fit.rds")), "finding     tied_projections")
})

test_that("lineages from 0.1.0 are described, drawn and saved, and place their rows", {
  result <- stored("lineages.rds")
  expect_output(print(summary(result)), "2 lineages from stem")
  expect_equal(predict(result, result$data)$position, result$position)
  expect_match(tree_to_json(result), '"version": 1', fixed = TRUE)
  expect_equal(tree_from_json(tree_to_json(result)), result$tree)
  expect_named(trends(result, result$data), c("down", "up"))
  expect_true("up" %in% drawn_text(plot(result, color = "position")))
  expect_true("fork" %in% drawn_text(plot(result, "tree")))
})

test_that("a SingleCellExperiment from 0.1.0 gives its results back", {
  skip_if_not_installed("SingleCellExperiment")
  sce <- stored("sce.rds")
  expect_equal(sce_get_fit(sce)$position, sce$midline_position, ignore_attr = TRUE)
  expect_identical(sce_get_curve(sce), sce_get_fit(sce)$curve)
  expect_identical(sce_get_fit(sce)$trust, NA_character_)
  expect_match(capture.output(print(sce_get_fit(sce)))[1], "principal curve")
})

test_that("lineages stored in a SingleCellExperiment by 0.1.0 gain the later fields", {
  skip_if_not_installed("SingleCellExperiment")
  sce <- sce_lineages(fork_sce(), "type", "stem")
  fit <- S4Vectors::metadata(sce)$midline_lineages$fit
  S4Vectors::metadata(sce)$midline_lineages$fit <- fit[c("centres", "rivals", "df", "warnings")]
  result <- sce_get_lineages(sce)
  expect_true(result$converged)
  expect_identical(result$trust, NA_character_)
  expect_identical(result$stability, NA_real_)
  expect_identical(nrow(result$findings), 0L)
  expect_output(print(result), "2 lineages from stem")
})

test_that("trends from 0.1.0 open and are drawn, with no band", {
  sce <- sce_trends(stored("sce.rds"))
  fresh <- sce_get_trends(sce)
  entry <- S4Vectors::metadata(sce)$midline_trends
  entry$evidence <- NULL
  entry$domains <- lapply(entry$domains, `[`, c("grid", "df", "period", "rows_used"))
  S4Vectors::metadata(sce)$midline_trends <- entry
  SingleCellExperiment::int_elementMetadata(sce)$midline_trends_standard_error_1 <- NULL
  later <- c("standard_error", "error_df", "leaf", "group", names(unadjusted))
  saved <- structure(fresh[setdiff(names(fresh), later)], class = class(fresh))
  for (found in list(sce_get_trends(sce), saved)) {
    expect_identical(as.data.frame(found), as.data.frame(fresh))
    expect_identical(predict(found), fresh$fitted)
    expect_output(print(found), "only rank them")
    expect_refusal(confint(found), "Compute the trends again")
    expect_length(drawn(plot(found, 1:2), "C_raster"), 2)
  }
  expect_length(drawn(sce_plot_trend(sce), "C_polygon"), 0)
})
