x <- parabola(seed = 4)
fit <- fit_curve(x)

test_that("a plain curve gets no finding, and tables that hold the fit", {
  checks <- diagnose(x, fit)
  expect_identical(checks$findings$kind, character())
  expect_identical(checks$starts$name[1], "fit")
  expect_equal(checks$starts$length[1], fit$curve$length)
  expect_identical(checks$starts$curve[[2]]$columns, c("a", "b"))
  expect_false(is.unsorted(rev(checks$smoothing$penalty)))
  expect_output(print(checks), "^Trust: sound")
  expect_identical(diagnose(fit, threads = 1), checks)
  expect_identical(diagnose(data.frame(x[, 2:1], label = "text"), fit), checks)
})

test_that("findings count rows from 1 and name columns, also in a fit's summary", {
  x[7, ] <- c(0, 4)
  rownames(x) <- paste0("cell", seq_len(nrow(x)))
  stray <- fit_curve(x)
  expect_identical(stray$findings$rows[[match("outliers", stray$findings$kind)]], 7L)
  expect_output(print(stray), "outliers: 1 row")
  expect_output(print(diagnose(x, stray)), 'row 7 ("cell7")', fixed = TRUE)

  wide <- cbind(small = x[-7, "b"], big = 1000 * x[-7, "a"])
  found <- diagnose(fit_curve(wide))$findings
  expect_identical(found$column[found$kind == "unequal_scales"], "big")
  unnamed <- fit_curve(unname(wide))
  expect_identical(with(unnamed$findings, column[kind == "unequal_scales"]), 2L)
  expect_output(print(summary(unnamed)), "unequal_scales")
})

test_that("a saved fit is checked under its own weights and options", {
  weights <- rep(1:2, 100)
  weighted <- fit_curve(ring(), weights, closed = TRUE, loss = "squared", standardize = TRUE)
  path <- tempfile()
  saveRDS(weighted, path)
  checks <- diagnose(ring(), readRDS(path))
  expect_identical(checks, diagnose(weighted))
  expect_equal(checks$starts$residual[1], sum(weights * weighted$distance^2), tolerance = 1e-6)
  expect_true("loop" %in% diagnose(fit_curve(ring(), closed = FALSE))$findings$kind)
  expect_true("not_converged" %in% diagnose(fit_curve(x, max_iter = 1, tol = 0))$findings$kind)
})

test_that("other rows than the fitted ones are refused", {
  expect_refusal(diagnose(x[-1, ], fit), "199 rows, but the fit has 200")
  expect_refusal(diagnose(replace(x, 5, 9), fit), "row 5: x is not the data of this fit")
  expect_refusal(bootstrap(replace(x, 6, NA), fit), "row 6: x is not the data of this fit")
  expect_refusal(diagnose(x, fit$curve), "fit must be a result of fit_curve()")
  fit$data <- NULL
  expect_refusal(diagnose(fit), "lost its data")
})

test_that("intervals hold each position, and widen with the level", {
  refits <- bootstrap(x, fit, replicates = 40)
  bounds <- interval(refits)
  expect_true(all(bounds[, "lower"] <= fit$position & fit$position <= bounds[, "upper"]))
  expect_lt(sum(interval(refits, 0.5) %*% c(-1, 1)), sum(bounds %*% c(-1, 1)))
  expect_identical(interval(refits, newdata = x[3:4, 2:1]), bounds[3:4, ])
  tube <- band(refits)
  expect_equal(tube$points, curve_at(fit, tube$position))
  expect_true(all(tube$radius > 0) && median(tube$radius) < 0.05)
  expect_output(print(refits), "40 replicates of a fit to 200 rows")
  expect_refusal(interval(refits, 90), "level must be between 0 and 1")
  expect_refusal(band(fit), "a result of bootstrap()")
  expect_refusal(bootstrap(fit, replicates = 1), "replicates must be between 2")
})

test_that("a bootstrap depends on its seed alone, and survives saving", {
  refits <- bootstrap(fit, replicates = 10, threads = 1)
  expect_identical(bootstrap(fit, replicates = 10, threads = 2), refits)
  expect_false(identical(band(bootstrap(fit, replicates = 10, seed = 1)), band(refits)))
  expect_identical(interval(unserialize(serialize(refits, NULL))), interval(refits))
})

test_that("a dropped row has no interval", {
  x[3, 1] <- NA
  bounds <- interval(bootstrap(x, fit_curve(x, missing = "drop"), replicates = 10))
  expect_identical(which(is.na(bounds[, "lower"])), 3L)
})

test_that("plots draw the rivals, the band and the intervals", {
  checks <- diagnose(fit)
  count <- function(code) length(drawn(code, "C_plotXY"))
  rivals <- min(6, max(checks$starts$group))
  expect_equal(count(plot(checks, "smoothing")) - count(plot(checks)), 6 - rivals)
  refits <- bootstrap(fit, replicates = 10)
  outline <- drawn(plot(refits), "C_polygon")[[1]]
  distance <- predict(fit, cbind(outline[[1]], outline[[2]]), missing = "drop")$distance
  expect_equal(max(distance, na.rm = TRUE), max(band(refits)$radius), tolerance = 0.05)
  bars <- drawn(plot(refits, "intervals"), "C_segments")[[1]]
  expect_equal(bars[[4]], interval(refits)[, "upper"] - fit$position)
})
