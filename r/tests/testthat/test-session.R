x <- parabola(500)
fit <- fit_curve(x, threads = 2)

test_that("fits survive saveRDS", {
  path <- tempfile()
  classic <- principal_curve(x)
  saveRDS(list(fit, classic), path)
  loaded <- readRDS(path)
  expect_identical(predict(loaded[[1]], x), predict(fit, x))
  expect_identical(predict(loaded[[2]], x), predict(classic, x))
})

test_that("threads and forks change nothing", {
  skip_on_os("windows") # which cannot fork
  fits <- parallel::mclapply(1:2, function(threads) fit_curve(x, threads = threads), mc.cores = 2)
  expect_identical(fits, list(fit, fit))
})

test_that("two threads are the default where CRAN limits the cores", {
  default_under <- function(limit) {
    withr::local_envvar("_R_CHECK_LIMIT_CORES_" = limit)
    as_threads(NULL)
  }
  expect_identical(lapply(c("TRUE", "warn", "false", NA), default_under), list(2, 2, 0, 0))
})

test_that("fitting leaves R's random numbers alone", {
  before <- get(".Random.seed", globalenv())
  fit_curve(x, df = 4)
  principal_curve(x)
  expect_identical(get(".Random.seed", globalenv()), before)
})

test_that("progress sees each step, and an error in it cancels", {
  steps <- list()
  watched <- fit_curve(x, progress = function(step) steps[[length(steps) + 1]] <<- step)
  expect_identical(watched, fit)
  expect_false(is.unsorted(vapply(steps, `[[`, 0, "fraction")))
  expect_identical(steps[[1]]$curve$columns, c("a", "b"))
  cancel <- function(step) stop(errorCondition("enough", class = "cancelled"))
  expect_error(fit_curve(x, progress = cancel), class = "cancelled")
  bar <- capture.output(invisible(fit_curve(x, df = 4, progress = TRUE)), type = "message")
  expect_match(bar, "100%", all = FALSE)
})

test_that("Ctrl-C stops a fit that never calls back into R", {
  skip_on_os("windows")
  large <- parabola(1e5)
  session <- Sys.getpid()
  outcome <- tryCatch(
    {
      parallel::mcparallel({
        Sys.sleep(0.3)
        tools::pskill(session, tools::SIGINT)
      })
      principal_curve(large, thresh = 0, maxit = Inf, smoother = "lowess")
    },
    interrupt = function(signal) "stopped"
  )
  parallel::mccollect()
  expect_identical(outcome, "stopped")
  expect_identical(fit_curve(x), fit)
})

test_that("no S3 method is one that princurve has too", {
  methods <- function(package) {
    table <- getNamespaceInfo(asNamespace(package), "S3methods")
    paste(table[, 1], table[, 2])
  }
  expect_length(intersect(methods("midline"), methods("princurve")), 0)
})
