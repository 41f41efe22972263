x <- parabola()
fit <- fit_curve(x)

test_that("the default fit orders a parabola", {
  expect_gt(cor(fit$position, attr(x, "truth")), 0.98)
  expect_true(fit$converged)
  expect_true(all(diff(fit$trace) <= 0))
  expect_equal(fit$variance_explained, 1 - sum(fit$distance^2) / sum(scale(x, scale = FALSE)^2))
  expect_identical(fit$candidates$name[1], fit$start)
  expect_s3_class(fit$candidates$curve[[1]], "midline_curve")
})

test_that("a straight fit is the first principal component", {
  line <- fit_curve(x, df = 2, loss = "squared")
  expect_equal(line$distance, abs(prcomp(x)$x[, 2]), tolerance = 1e-3)
  expect_identical(line$penalty, Inf)
})

test_that("data frames, integers and chosen columns are the same points", {
  expect_identical(fit_curve(as.data.frame(x))$position, fit$position)
  labelled <- data.frame(label = "row", b = x[, "b"], a = x[, "a"])
  expect_identical(fit_curve(labelled, columns = c("a", "b"))$position, fit$position)
  expect_identical(fit_curve(unname(x), columns = c("u", "v"), df = 3)$curve$columns, c("u", "v"))
  counts <- matrix(as.integer(1000 * x), ncol = 2)
  expect_identical(fit_curve(counts, df = 4)$position, fit_curve(counts + 0, df = 4)$position)
})

test_that("a root counts from 1, or is a name or a mask", {
  ends <- x[c(which.max(fit$position), which.min(fit$position), 1:100), ]
  rownames(ends) <- paste0("row", seq_len(nrow(ends)))
  for (root in list(1, "row1", seq_len(nrow(ends)) == 1)) {
    position <- fit_curve(ends, root = root, df = 5)$position
    expect_lt(position[["row1"]], position[["row2"]])
  }
  expect_refusal(fit_curve(x, root = 0), "from 1 to 200")
  expect_refusal(fit_curve(x, root = 201), "from 1 to 200")
  expect_refusal(fit_curve(ends, root = "nobody"), "nobody")
})

test_that("pins and starts are matched by name", {
  pinned <- fit_curve(x, pin_start = c(b = 1.1, a = 1), pin_end = c(-1, 0.9), df = 5)
  expect_equal(curve_at(pinned, c(0, Inf)), cbind(a = c(1, -1), b = c(1.1, 0.9)))
  backwards <- data.frame(b = c(1, 0, 1), a = c(1, 0, -1))
  for (starts in list(backwards, polyline_curve(backwards), list(backwards), pinned)) {
    expect_lt(cor(fit_curve(x, starts = starts, df = 5)$position, fit$position), -0.99)
  }
  expect_gte(nrow(fit_curve(x, starts = c("pca", "tree"), df = 5)$candidates), 2)
})

test_that("a row of no weight, or a dropped one, does not move the curve", {
  kept <- fit_curve(x[-3, ], df = 5)$position
  weighted <- fit_curve(x, weights = seq_len(200) != 3, df = 5)
  expect_equal(weighted$position[-3], kept, tolerance = 1e-3)
  x[3, 2] <- NA
  dropped <- fit_curve(x, missing = "drop", df = 5)
  expect_equal(dropped$position[-3], kept, tolerance = 1e-3)
  expect_true(is.na(dropped$position[3]))
  expect_output(print(dropped), "1 dropped")
  expect_false(anyNA(fit_curve(x, missing = "partial", df = 5)$position))
})

test_that("the data decide whether a curve is closed, unless the user insists", {
  expect_output(print(fit_curve(ring())), "closed to suit the data")
  expect_false(fit_curve(ring(), closed = FALSE)$curve$closed)
})

test_that("a closed fit goes round a ring", {
  loop <- fit_curve(ring(), closed = TRUE)
  expect_equal(loop$curve$length, 2 * pi, tolerance = 0.03)
  expect_output(print(loop), "Closed principal curve")
})

test_that("errors name the row from 1, and the column", {
  x[6, 2] <- NA
  error <- expect_refusal(fit_curve(x), "row 6, column \"b\": ")
  expect_identical(c(error$row, error$column), c(6L, 2L))
  expect_refusal(fit_curve(unname(x)), "row 6, column 2: ")
  expect_refusal(fit_curve(ring(), weights = c(-1, rep(1, 199))), "row 1: ")
  expect_refusal(fit_curve(iris), "column \"Species\": x must hold numbers, not factor")
  expect_refusal(fit_curve(data.frame(a = 1:9, b = Sys.Date())), "not Date")
})

test_that("bad options are refused by name", {
  bad <- list(
    weights = 1:3, closed = NA, df = "5", df = 1, penalty = -1, loss = "huber", starts = list(),
    pin_start = 1:3, standardize = "yes", missing = "omit", columns = c("a", "a"), max_iter = 1.5,
    tol = NA, seed = -1, threads = 0, progress = "bar"
  )
  for (i in seq_along(bad)) expect_refusal(do.call(fit_curve, c(list(x), bad[i])), names(bad)[i])
  expect_refusal(fit_curve(1:10), "a matrix or a data frame")
  expect_error(fit_curve(x[0, ]), class = "midline_input_error")
})

test_that("the core's warnings are signalled and kept", {
  expect_warning(stiff <- fit_curve(ring(), closed = TRUE, df = 2), class = "midline_fit_warning")
  expect_match(stiff$warnings, "df")
})

test_that("fitted, residuals and as.data.frame agree with the distances", {
  expect_equal(sqrt(rowSums(residuals(fit)^2)), fit$distance)
  expect_identical(colnames(fitted(fit)), c("a", "b"))
  expect_equal(as.data.frame(fit), data.frame(x, fit[c("position", "distance", "outlier")]))
  dimnames(x) <- list(rep("same", 200), c("position", "b"))
  frame <- as.data.frame(fit_curve(x, df = 3))
  expect_named(frame, c("position.1", "b", "position", "distance", "outlier"))
  expect_identical(rownames(frame)[1:2], c("same", "same.1"))
})

test_that("print and summary name the loss and the starts", {
  expect_output(print(fit), "Open principal curve, robust loss")
  expect_output(print(summary(fit)), "Starts, best first")
  expect_output(print(fit$candidates), "<curve>")
  expect_equal(summary(fit)$distance[["50%"]], median(fit$distance))
})

test_that("predict matches columns by name, and keeps the fit's scale", {
  expect_equal(predict(fit, x), predict(fit))
  shuffled <- data.frame(label = "row", b = x[5:9, "b"], a = x[5:9, "a"])
  expect_equal(predict(fit, shuffled)$position, fit$position[5:9])
  expect_equal(predict(fit, unname(x))$projected, fitted(fit))
  expect_equal(predict(fit, rev(x[7, ]))$position, fit$position[7])
  expect_equal(predict(fit, cbind(a = x[, 1], x[, 2]))$position, fit$position)
  expect_identical(nrow(predict(fit, shuffled[0, ])), 0L)
  expect_true(predict(fit, c(0, 30))$outlier)
  expect_refusal(predict(fit, shuffled[1:2]), "no column \"a\"")
  expect_refusal(predict(fit, cbind(x, a = 0)), "more than one column named \"a\"")
  expect_refusal(predict(fit, matrix(0, 2, 3)), "has 3 columns, but the curve has 2")
  expect_refusal(predict(fit, new_data = x), "unused argument: new_data = x")
})

test_that("row numbers and weights are no coordinates, and an unnamed counter is refused", {
  frame <- as.data.frame(parabola())
  expected <- fit_curve(frame)$position
  for (name in c("X", "...1", "Unnamed: 0", "index", "id")) {
    numbered <- frame
    numbered[[name]] <- seq_len(200)
    expect_identical(fit_curve(numbered)$position, expected)
  }
  weights <- seq(1, 2, length.out = 200)
  expect_identical(fit_curve(cbind(frame, w = weights), weights)$curve$columns, c("a", "b"))
  error <- expect_refusal(fit_curve(cbind(frame, n = 200:1)), "column \"n\": it counts the rows")
  expect_identical(error$code, "row_counter")
})

test_that("a fit that warns is still saved", {
  x <- parabola()
  path <- tempfile()
  middle <- which.min(abs(attr(x, "truth")))
  expect_warning(save_curve(fit_curve(x, root = middle), path), class = "midline_fit_warning")
  expect_s3_class(load_curve(path), "midline_curve")
})

test_that("princurve's names are refused, and not matched in part", {
  fit <- fit_curve(parabola(100))
  expect_refusal(fit$dist, "use sum")
  expect_refusal(fit$lambda, "position")
  expect_identical(fit$distance, fit[["distance"]])
})
