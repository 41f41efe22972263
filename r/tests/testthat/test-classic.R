x <- parabola()
rownames(x) <- paste0("row", seq_len(nrow(x)))
start <- rbind(c(-1, 0.5), c(1, 0.5))

test_that("fits agree with princurve's from the same start", {
  cases <- list(
    list(), list(df = 7), list(spar = 0.9), list(approx_points = 50), list(stretch = 0),
    list(smoother = "lowess"), list(smoother = "low", f = 0.3, iter = 1),
    list(smoother = "smooth.spline", nknots = 12), list(smoother = smoother_functions$lowess)
  )
  for (case in cases) {
    ours <- do.call(principal_curve, c(list(x, start), case))
    theirs <- do.call(princurve::principal_curve, c(list(x, start), case))
    expect_named(ours, names(theirs))
    expect_equal(ours[c("s", "lambda", "dist")], theirs[c("s", "lambda", "dist")], tolerance = 0.01)
    expect_identical(ours$num_iterations, theirs$num_iterations)
  }
})

test_that("the arguments begin as princurve's do", {
  theirs <- formals(princurve::principal_curve)
  expect_identical(names(formals(principal_curve))[seq_along(theirs)], names(theirs))
  fit <- principal_curve(x, maxit = 2)
  expect_s3_class(fit, "principal_curve")
  expect_identical(fit$call, quote(principal_curve(x = x, maxit = 2)))
  expect_false(any(grepl("model", capture.output(print(fit)))))
})

test_that("projections agree with princurve's, names and all", {
  s <- cbind(seq(-1, 1, 0.1), seq(-1, 1, 0.1)^2)
  fields <- c("s", "lambda", "dist_ind", "dist")
  for (stretch in c(0, 2, 9999)) {
    ours <- project_to_curve(x, s, stretch)
    theirs <- princurve::project_to_curve(x, s, stretch)
    expect_named(ours, names(theirs))
    expect_equal(ours[fields], theirs[fields])
    expect_identical(ours$ord, order(ours$lambda))
  }
  expect_identical(s[1, ], c(-1, 1))
})

test_that("the smoothers are R's, in ascending order of lambda", {
  a <- unname(x[, "a"])
  b <- unname(x[, "b"])
  w <- rep(1:4, 50)
  expect_equal(smoother_functions$lowess(a, b, f = 0.4), lowess(a, b, f = 0.4)$y)
  spline <- function(...) predict(smooth.spline(a, b, ...), sort(a))$y
  expect_equal(smoother_functions$smooth_spline(a, b), spline(df = 5), tolerance = 1e-3)
  expect_equal(smoother_functions$smooth_spline(a, b, w = w), spline(w, df = 5), tolerance = 1e-3)
  expect_equal(smoother_functions$smooth_spline(a, b, df = NULL), spline(), tolerance = 1e-2)
  periodic <- smoother_functions$periodic_lowess(a, sin(pi * a), f = 0.2)
  expect_equal(periodic, sin(pi * sort(a)), tolerance = 0.1)
})

test_that("a periodic fit goes round a ring", {
  loop <- principal_curve(ring(), smoother = "periodic.lowess")
  expect_equal(mean(sqrt(rowSums(loop$s^2))), 1, tolerance = 0.05)
  expect_equal(max(loop$lambda), 2 * pi, tolerance = 0.1)
  expect_named(start_circle(ring()), c("s", "ord", "lambda", "dist_ind", "dist"))
})

test_that("an earlier result, ours or princurve's, is a start", {
  first <- principal_curve(x, start, maxit = 1)
  second <- principal_curve(x, start, maxit = 2)
  expect_equal(principal_curve(x, first, maxit = 1)$s, second$s)
  theirs <- princurve::principal_curve(x, start, maxit = 1)
  expect_equal(principal_curve(x, theirs, maxit = 1)$s, second$s, tolerance = 0.01)
  expect_refusal(principal_curve(x[1:50, ], first), "other rows")
})

test_that("the trace is princurve's", {
  trace <- function(fit) capture.output(invisible(fit(x, start, smoother = "lowess", trace = TRUE)))
  expect_identical(trace(principal_curve), trace(princurve::principal_curve))
})

test_that("predict keeps the fit's scale", {
  for (fit in list(principal_curve(x), principal_curve(x, textbook = TRUE))) {
    expect_equal(predict(fit, as.data.frame(x)[5:9, 2:1])$lambda, fit$lambda[5:9])
    expect_equal(predict(fit, x)$dist, fit$dist)
  }
  expect_refusal(predict(project_to_curve(x, start), x), "use project_to_curve()")
})

test_that("a smoother gets the extra arguments, and its errors unwind", {
  polynomial <- function(lambda, xj, r) fitted(lm(xj ~ poly(lambda, r)))[order(lambda)]
  expect_gt(cor(principal_curve(x, start, smoother = polynomial, r = 4)$lambda, x[, "a"]), 0.95)
  before <- principal_curve(x)
  broken <- function(lambda, xj) stop(errorCondition("broken", class = "mine"))
  expect_error(principal_curve(x, smoother = broken), class = "mine")
  expect_refusal(principal_curve(x, smoother = function(lambda, xj) 1:3), "3 values for 200 rows")
  expect_error(principal_curve(x, smoother = function(...) rep(NA, 200)), "smoother")
  expect_identical(principal_curve(x), before)
})

test_that("bad input gets princurve's messages", {
  expect_refusal(principal_curve(as.data.frame(x)), "must be a matrix")
  expect_refusal(principal_curve(x, stretch = -1), "larger than or equal to 0")
  expect_refusal(principal_curve(x, start = 1:3), "should be a matrix or principal")
  expect_refusal(principal_curve(x, smoother = "loess"), "should be one of")
  expect_refusal(principal_curve(x, span = 1), "unused argument: span = 1")
  expect_refusal(project_to_curve(x, diag(3)), "must have an equal number of columns")
  expect_refusal(project_to_curve(x, start[1, , drop = FALSE]), "at least two rows")
  expect_refusal(project_to_curve(x[0, ], start), "at least one row")
  expect_refusal(project_to_curve(x, start, -1), "larger than or equal to 0")
  expect_refusal(project_to_curve(x, start, "2"), "stretch")
  expect_refusal(project_to_curve(list(1), start), "must be a matrix")
  expect_warning(principal_curve(x, df = 500, maxit = 1), "not using invalid df")
  x[6, 2] <- NA
  expect_refusal(principal_curve(x), "row 6, column \"b\"")
})

test_that("the defunct functions say so", {
  expect_error(principal.curve(x), "is defunct", class = "defunctError")
  expect_error(get.lam(x, start), "is defunct", class = "defunctError")
  old <- structure(list(), class = "principal.curve")
  for (draw in list(plot.principal.curve, lines.principal.curve, points.principal.curve)) {
    expect_error(draw(old), "is defunct", class = "defunctError")
  }
})

test_that("a result has exactly princurve's class, which can be drawn without princurve", {
  fit <- principal_curve(parabola())
  expect_identical(class(fit), "principal_curve")
  plain <- structure(fit[c("s", "ord")], class = "principal_curve")
  expect_equal(drawn_points(plot(plain))[[1]], unname(fit$s[fit$ord, ]))
})
