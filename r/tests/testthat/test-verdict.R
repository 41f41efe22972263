printed <- function(result) capture.output(print(result))
words <- function(result) gsub(" +", " ", paste(printed(result), collapse = " "))
times_said <- function(result, text) sum(gregexpr(text, words(result), fixed = TRUE)[[1]] > 0)
verdict <- function(result) unclass(result)[c("trust", "stability", "reason", "advice")]
stray <- function() rbind(parabola(400), c(0, 4))

test_that("a clear curve is sound, and says so first", {
  fit <- fit_curve(parabola())
  expect_identical(c(fit$trust, fit$advice), c("sound", ""))
  expect_gt(fit$stability, 0.95)
  expect_match(printed(fit)[1], "^Trust: sound \\(stability ")
  expect_true(endsWith(printed(fit)[1], fit$reason))
  expect_identical(printed(summary(fit))[1:2], printed(fit)[1:2])
})

test_that("noise has no curve", {
  set.seed(1)
  fit <- fit_curve(matrix(rnorm(2000), 400))
  expect_identical(fit$trust, "no_curve")
  expect_match(printed(fit)[1], "^Trust: no_curve")
})

test_that("a note leaves a fit sound", {
  fit <- fit_curve(stray())
  expect_identical(fit$trust, "sound")
  expect_identical(fit$findings$doubt, FALSE)
  expect_match(words(fit), paste("note outliers:", fit$findings$message), fixed = TRUE)
})

test_that("the gravest doubt is the reason, and is said once", {
  fit <- fit_curve(stray(), max_iter = 1, tol = 0)
  expect_identical(fit$trust, "doubtful")
  expect_identical(c(fit$reason, fit$advice), c(fit$findings$message[1], fit$findings$advice[1]))
  expect_true(endsWith(printed(fit)[1], paste(fit$reason, fit$advice)))
  expect_identical(times_said(fit, fit$reason), 1L)
  expect_match(words(fit), "doubt not_converged: as above. note outliers", fixed = TRUE)
  expect_identical(printed(through_rds(fit)), printed(fit))
})

test_that("lineages have a verdict, which keeps the text of their labels", {
  cells <- fork()
  result <- lineages(cells$x, cells$type, "stem")
  expect_identical(result$trust, "sound")
  expect_match(printed(summary(result))[1], "^Trust: sound")
  expect_identical(printed(result)[2], "2 lineages from stem")

  x <- rbind(unname(cells$x), matrix(rnorm(400, 9, 0.06), 200))
  result <- suppressWarnings(lineages(x, c(cells$type, rep("d\u00e9bris %s", 200)), "stem"))
  expect_identical(result$trust, "doubtful")
  expect_match(summary(result)$description[1], "d\u00e9bris %s", fixed = TRUE)
  expect_match(words(result), "doubt disconnected: as above.", fixed = TRUE)
})

test_that("a SingleCellExperiment keeps the verdict", {
  skip_if_not_installed("SingleCellExperiment")
  cells <- fork()
  sce <- sce_lineages(sce_pseudotime(fork_sce(cells), max_iter = 1, tol = 0), "type", "stem")
  sce <- through_rds(sce)
  fit <- fit_curve(cells$x, max_iter = 1, tol = 0)
  expect_identical(S4Vectors::metadata(sce)$midline$fit$trust, "doubtful")
  expect_identical(verdict(sce_get_fit(sce)), verdict(fit))
  expect_identical(sce_get_fit(sce)$findings$doubt, fit$findings$doubt)
  expect_identical(verdict(sce_get_lineages(sce)), verdict(lineages(cells$x, cells$type, "stem")))
})
