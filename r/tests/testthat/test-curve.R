angle <- seq(0, 355, 5) * pi / 180
circle <- spline_curve(2 * cbind(x = cos(angle), y = sin(angle)), closed = TRUE)

test_that("a spline round a circle has the circle's geometry", {
  expect_equal(circle$length, 4 * pi, tolerance = 1e-5)
  expect_equal(circle$roughness, pi, tolerance = 1e-3)
  expect_equal(curve_at(circle, c(pi, 5 * pi)), cbind(x = c(0, 0), y = 2), tolerance = 1e-4)
  expect_equal(curve_tangent(circle, pi), cbind(x = -1, y = 0), tolerance = 1e-4)
  expect_equal(curve_curvature(circle, 1:3), rep(0.5, 3), tolerance = 1e-2)
  expect_equal(range(rowSums(curve_vertices(circle)^2)), c(4, 4), tolerance = 1e-4)
  expect_output(print(circle), "Closed spline of length 12.57 in 2 columns (x, y)", fixed = TRUE)
})

test_that("the criterion is squared distances plus weighted roughness", {
  x <- ring()
  colnames(x) <- c("x", "y")
  weights <- rep(1:2, 100)
  score <- criterion(x, circle, penalty = 3, weights = weights)
  expect_equal(score$residual, sum(weights * (2 - sqrt(rowSums(x^2)))^2), tolerance = 1e-4)
  expect_equal(score$total, score$residual + 3 * circle$roughness)
})

test_that("a curve that was edited into nonsense is refused", {
  circle$centre <- 0
  expect_error(curve_at(circle, 1), class = "midline_input_error")
  expect_refusal(curve_at(matrix(0, 2, 2), 1), "curve must be")
})

test_that("a saved curve comes back bit for bit", {
  x <- parabola() + 1e6
  colnames(x) <- c("caf\u00e9", "a \"b\"\\\n")
  curves <- list(
    fit_curve(x, standardize = TRUE)$curve, fit_curve(x, df = 2)$curve, circle,
    polyline_curve(cbind(only = c(0, 1)))
  )
  path <- tempfile()
  for (curve in curves) {
    save_curve(curve, path)
    expect_identical(load_curve(path), curve)
  }
})

test_that("a damaged or newer file is refused", {
  text <- curve_to_json(polyline_curve(cbind(a = 0:1, b = 0:1)))
  edited <- function(from, to) curve_from_json(sub(from, to, text, fixed = TRUE))
  expect_refusal(curve_from_json(substr(text, 1, 50)), "not valid JSON")
  expect_refusal(curve_from_json("[1]"), "not a curve file")
  expect_refusal(edited("\"version\": 1", "\"version\": 3"), "Upgrade midline")
  expect_refusal(edited("\"degree\": 1", "\"degree\": 2"), "must be 1 or 3")
  expect_refusal(edited("\"b\"", "\"a\""), "distinct names")
  expect_refusal(edited("\"cutoff\": []", "\"cutoff\": [true]"), "finite number")
  expect_refusal(edited("\"points\": [", "\"points\": [[1], "), "must have 2 values")
  expect_refusal(edited("\"closed\": false", "\"closed\": true"), "damaged")
  path <- tempfile()
  expect_refusal(load_curve(path), "no such file")
  saveRDS(circle, path)
  expect_refusal(load_curve(path), "readRDS")
})

test_that("saving follows a link, keeps permissions and leaves nothing else", {
  skip_on_os("windows") # where links need rights, and files have no modes
  folder <- tempfile()
  expect_refusal(save_curve(circle, file.path(folder, "curve.json")), "does not exist")
  dir.create(folder)
  paths <- file.path(folder, c("curve.json", "link.json"))
  writeLines("old", paths[1])
  Sys.chmod(paths[1], "600")
  file.symlink(paths[1], paths[2])
  save_curve(circle, paths[2])
  expect_identical(load_curve(paths[1]), circle)
  expect_identical(format(file.mode(paths[1])), "600")
  expect_identical(list.files(folder, all.files = TRUE, no.. = TRUE), basename(paths))
  expect_refusal(save_curve(circle, folder), "is a folder")
})
