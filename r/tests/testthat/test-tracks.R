# Three laps of a figure of eight, 2 km across, at 60 degrees north on the date line.
laps <- local({
  set.seed(1)
  t <- (0:899) / 300
  data.frame(
    lap = letters[floor(t) + 1], clock = as.POSIXct("2025-05-01", "UTC") + 600 * t,
    Lat = 60 + (sinpi(4 * t) / 2 + rnorm(900, sd = 0.02)) / 111.412,
    Lon = (sinpi(2 * t) + rnorm(900, sd = 0.02)) / 55.8 + 180, speed = runif(900, 0, 50)
  )
})

test_that("laps in degrees make one loop in metres", {
  fit <- fit_curve(laps, time = "clock", passes = "lap")
  expect_identical(fit$curve$columns, c("Lat", "Lon"))
  expect_equal(fit$curve$length, 6097, tolerance = 0.01)
  expect_lt(max(abs((diff(fit$position) / fit$curve$length + 0.5) %% 1 - 0.5)), 0.05)
  expect_equal(abs(fit$offset), fit$distance)
  expect_equal(median(profile(fit)$width), 2 * 1.96 * 20, tolerance = 0.15)
  expect_identical(diagnose(fit)$trust, "sound")
  expect_lt(max(interval(bootstrap(fit, replicates = 10)) %*% c(-1, 1)), 100)

  file <- tempfile(fileext = ".json")
  save_curve(fit, file)
  again <- predict(load_curve(file), laps, time = format(laps$clock), passes = "lap")
  expect_identical(again$position, fit$position)

  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  plot(fit)
  expect_equal(mean(graphics::par("usr")[3:4]), 60, tolerance = 1e-3)
})

test_that("bad times and degrees are refused", {
  expect_error(fit_curve(laps, time = rep(1, 900)), "two distinct values")
  expect_error(fit_curve(laps, time = "lap"), "no sure place")
  expect_error(fit_curve(transform(laps, Lat = Lat + 31)), "is no latitude")
  expect_lt(fit_curve(laps[c("Lat", "Lon")], lonlat = FALSE)$curve$length, 1)
})

test_that("cells take their time from colData, and need no root", {
  skip_if_not_installed("SingleCellExperiment")
  sce <- SingleCellExperiment::SingleCellExperiment(
    list(logcounts = t(iris[1:4])),
    colData = list(stage = ordered(iris$Species, rev(levels(iris$Species)))),
    reducedDims = list(PCA = prcomp(iris[1:4])$x)
  )
  sce <- sce_pseudotime(sce, time = "stage")
  expect_false(is.unsorted(tapply(sce$midline_position, sce$stage, median)))
  expect_identical(diagnose(sce_get_fit(sce))$trust, sce_get_fit(sce)$trust)
  tree <- sce_get_tree(suppressWarnings(sce_lineages(sce, "stage", time = "stage")))
  expect_identical(tree$paths[[1]][1], "virginica")
})
