x <- parabola()
fit <- fit_curve(x, df = 5)

coordinates <- function(call) cbind(call[[1]]$x, call[[1]]$y)

test_that("a fit's plot has its rows, its curve and the lines between", {
  calls <- drawn(plot(fit), "C_plotXY")
  expect_equal(coordinates(calls[[2]]), x, ignore_attr = TRUE)
  expect_equal(coordinates(calls[[3]]), curve_vertices(fit), ignore_attr = TRUE)
  expect_equal(drawn(plot(fit), "C_segments")[[1]][[3]], fitted(fit)[, 1])
  swapped <- drawn(plot(fit, show = c("b", "a"), color = "red", main = "title"), "C_plotXY")
  expect_equal(coordinates(swapped[[2]]), x[, 2:1], ignore_attr = TRUE)
  expect_refusal(drawn(plot(fit, show = c("a", "z")), "C_plotXY"), "show must be")
  expect_refusal(drawn(plot(fit, color = 1:3), "C_plotXY"), "color must be")
})

test_that("wide data keep their distances on the components", {
  wide <- x %*% rbind(c(0.6, 0, 0.8), c(0, 1, 0))
  calls <- drawn(plot(fit_curve(wide, df = 5), color = x[, 1] > 0), "C_plotXY")
  expect_equal(c(dist(coordinates(calls[[2]]))), c(dist(x)))
})

test_that("one column is drawn against position", {
  single <- fit_curve(x[, 1, drop = FALSE])
  expect_equal(coordinates(drawn(plot(single), "C_plotXY")[[2]]), cbind(x[, 1], single$position))
})

test_that("far outliers and dropped rows are left out", {
  messy <- fit_curve(rbind(x, c(0, 500), c(NA, 0)), df = 5, missing = "drop")
  expect_identical(nrow(coordinates(drawn(plot(messy), "C_plotXY")[[2]])), 200L)
})

test_that("curves are drawn in order", {
  classic <- principal_curve(x)
  calls <- drawn(c(plot(classic), lines(classic), points(classic), lines(fit)), "C_plotXY")
  ordered <- classic$s[classic$ord, ]
  expected <- list(ordered, ordered, classic$s, curve_vertices(fit))
  expect_equal(lapply(calls, coordinates), expected, ignore_attr = TRUE)
  expect_equal(coordinates(drawn(plot(fit$curve), "C_plotXY")[[2]]), unname(curve_vertices(fit)))
})

test_that("plot_iterations draws each column, and restores the layout", {
  calls <- drawn(
    {
      principal_curve(x, approx_points = 20, plot_iterations = TRUE)
      layout <- par("mfrow")
    },
    "C_plotXY"
  )
  expect_equal(vapply(calls, function(call) length(call[[1]]$x), 0), rep(c(200, 200, 20), 2))
  expect_identical(layout, c(1L, 1L))
})
