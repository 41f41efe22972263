cells <- fork()
genes <- fork_genes(cells)
time <- cells$time
found <- trends(time, genes)
result <- lineages(cells$x, cells$type, "stem")

test_that("trends find what changes, and where it peaks", {
  expect_setequal(top_features(found, fdr = 1e-6), c("early", "late", "upper"))
  expect_equal(found$peak[c("early", "late")], c(early = 0.5, late = 3), tolerance = 0.1)
  expect_equal(found$q_value, p.adjust(found$p_value, "BH"))
  expect_identical(found$fitted, predict(found))
  expect_identical(predict(through_rds(found), 9, "late")[[1]], found$fitted[[101, "late"]])
})

test_that("two degrees of freedom give lm's line", {
  weights <- seq_along(time) %% 3
  line <- trends(time, genes[, "late"], weights, df = 2)
  model <- lm(genes[, "late"] ~ time, weights = weights)
  expect_equal(predict(line, 1:2), predict(model, list(time = 1:2)), ignore_attr = TRUE,
               tolerance = 1e-4)
  expect_identical(line$rows_used, sum(weights > 0))
  expect_identical(top_features(line), 1L)
})

test_that("every form of a matrix gives the same trends", {
  sparse <- Matrix::Matrix(genes, sparse = TRUE)
  forms <- list(
    sparse, as(sparse, "RsparseMatrix"), as(sparse, "TsparseMatrix"),
    Matrix::Matrix(genes, sparse = FALSE), `storage.mode<-`(genes, "integer")
  )
  for (form in forms) {
    expect_equal(trends(time, form), found)
    expect_equal(trends(time, Matrix::t(form), transposed = TRUE), found)
  }
  expect_equal(trends(time, as.data.frame(genes)), found)
  expect_equal(trends(time, sparse > 0), trends(time, genes > 0))
  square <- Matrix::forceSymmetric(sparse[1:4, ])
  expect_equal(trends(1:4, square)$effect, trends(1:4, as.matrix(square))$effect)
})

test_that("a sparse matrix that would fill 80 GB is never made dense", {
  count <- 1e5
  wide <- Matrix::sparseMatrix(rep(7, 50), 1:50, x = 1, dims = c(count, count))
  peaks <- trends(seq_len(count), wide, df = 4, transposed = TRUE)$peak
  expect_identical(which(!is.na(peaks)), 7L)
})

test_that("trends on a loop are periodic, for a fit and for placed rows", {
  x <- ring()
  fit <- fit_curve(x, closed = TRUE)
  loop <- trends(fit, x)
  expect_identical(loop$period, fit$curve$length)
  expect_equal(predict(loop, 0.3), predict(loop, 0.3 + loop$period))
  expect_identical(trends(predict(fit, x), x), loop)
  expect_output(print(loop), "Periodic trends of 2 features over 200 rows")
  vertices <- embed_curve(fit, 3 * x)
  expect_equal(vertices[1, ], vertices[nrow(vertices), ])
  expect_equal(sqrt(rowSums(vertices^2)), rep(3, nrow(vertices)), tolerance = 0.1)
})

test_that("a fit's weights count, and its dropped rows are left out", {
  weights <- rep(0:1, 200)
  fit <- fit_curve(replace(cells$x, 2, NA), weights, df = 3, missing = "drop")
  weighted <- trends(fit, genes)
  expect_identical(weighted, trends(fit$position, genes, weights))
  expect_identical(nrow(drawn_points(plot_trend(fit, genes, weighted, 1))[[2]]), 199L)
})

test_that("lineages have trends each, under their weights", {
  each <- trends(result, genes)
  alone <- trends(result$position[, "up"], genes, result$weights[, "up"])
  expect_equal(each$up[c("p_value", "fitted")], alone[c("p_value", "fitted")])
  expect_identical(trends(result$position, genes, result$weights), each)
  expect_gt(each$up$amplitude[["upper"]], 2 * each$down$amplitude[["upper"]])
  frame <- as.data.frame(each, sort = TRUE)
  expect_identical(frame$feature[frame$lineage == "up"], top_features(each["up"]))
  expect_identical(predict(each, 1)$down, predict(each$down, 1))
  expect_output(print(each), "on the lineage to up")
  expect_refusal(trends(result, genes, cbind(1, 0 * time)), "lineage to up")
})

test_that("bad features are refused with their place", {
  holed <- genes
  holed[5, "flat"] <- NA
  expect_refusal(trends(time, holed), "row 5, column \"flat\"")
  expect_refusal(trends(time, t(holed), transposed = TRUE), "row 2, column \"cell5\"")
  expect_identical(trends(replace(time, 5, NA), holed), trends(time[-5], genes[-5, ]))
  expect_refusal(trends(time, t(genes)), "Pass transposed = TRUE")
  expect_refusal(trends(result, genes[400:1, ]), "different orders")
  expect_refusal(trends(cells$type, genes), "position must be")
  expect_refusal(trends(time, genes, names = "a"), "each of 4 features")
  expect_refusal(predict(found, 1, "absent"), "\"absent\"")
  expect_refusal(predict(trends(time, genes, names = rep("a", 4)), 1, "a"), "several features")
})

test_that("a curve in an embedding follows the image of the curve", {
  x <- parabola()
  fit <- fit_curve(x, df = 5)
  vertices <- embed_curve(fit, warp(x))
  image <- polyline_curve(warp(curve_vertices(fit)))
  expect_lt(max(predict(image, vertices)$distance), 0.1)
  calls <- drawn_points(plot(fit, embedding = warp(x)))
  expect_equal(calls[2:3], list(warp(x), vertices), ignore_attr = TRUE)
  expect_refusal(embed_curve(result, cells$x[400:1, ]), "different orders")
})

test_that("the heat map is ordered by peak", {
  labels <- drawn(plot(found, fdr = 1e-6), "C_mtext")[[1]][[1]]
  expect_identical(labels, c("early", "upper", "late"))
  pictures <- drawn(plot(trends(result, genes), c("late", "early")), "C_raster")
  expect_length(pictures, 3)
  shades <- matrix(match(as.matrix(pictures[[1]][[1]]), hcl.colors(100, "viridis")), 2)
  expect_lt(which.max(shades[1, ]), which.max(shades[2, ]))
  expect_refusal(drawn_points(plot(trends(time, 0 * genes))), "no feature to draw")
})

test_that("a feature's panel has its values and its trend", {
  sparse <- Matrix::Matrix(t(genes), sparse = TRUE)
  calls <- drawn_points(plot_trend(time, sparse, found, "late", transposed = TRUE))
  expected <- list(cbind(time, genes[, "late"]), cbind(found$grid, found$fitted[, "late"]))
  expect_equal(calls[2:3], expected, ignore_attr = TRUE)
  each <- trends(result, genes)
  expect_length(drawn_points(plot_trend(result, genes, each)), 4 * 4)
  expect_length(drawn_points(plot_trend(result, genes, each$up, 1)), 3)
  expect_refusal(drawn_points(plot_trend(result, genes, found)), "not of the same lineages")
  expect_refusal(drawn_points(plot_trend(time, genes[, 1:2], found)), "2 features for 4 trends")
})

test_that("bands are drawn in the lineages' own colours", {
  each <- trends(result, genes)
  bands <- drawn(plot_trend(result, genes, each["up"], "late", level = 0.8), "C_polygon")
  edges <- confint(each$up, "late", 0.8)
  expect_equal(bands[[1]][[2]], c(edges$lower, rev(edges$upper)))
  expect_identical(bands[[1]][[3]], adjustcolor(lineage_colours(2)[2], 0.3))
  expect_length(drawn(plot_trend(result, genes, each, 1, level = NULL), "C_polygon"), 0)
})

test_that("the heat map's strip has the commonest label along the way", {
  age <- ifelse(time < 1, "early", "late")
  strip <- drawn(plot(found, position = time, color = age), "C_raster")[[2]][[1]]
  runs <- rle(c(as.matrix(strip)))
  expect_identical(runs$values, label_colours(2))
  expect_equal(runs$lengths / sum(runs$lengths), c(1, 2) / 3, tolerance = 0.1)
  expect_setequal(drawn_text(plot(trends(result, genes), position = result)), cells$type)
  expect_refusal(drawn_text(plot(found, color = age)), "needs position")
})
