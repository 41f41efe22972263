set.seed(1)
time <- runif(300)
batch <- ifelse(runif(300) < time, "b", "a")
age <- rnorm(300) + time
noise <- matrix(rnorm(300 * 200), 300, dimnames = list(NULL, paste0("g", 1:200)))
genes <- noise + 2 * (batch == "b") + age
called <- function(found) mean(found$p_value < 0.05)

test_that("a straight trend beside covariates has lm's slope and band", {
  y <- genes[, 1] + 3 * time
  found <- trends(time, y, df = 2, covariates = data.frame(batch, age))
  model <- lm(y ~ time + scale(batch == "b") + scale(age))
  design <- cbind(1, found$grid)
  expect_equal(c(found$fitted), c(design %*% coef(model)[1:2]), tolerance = 1e-3)
  errors <- sqrt(rowSums(design %*% vcov(model)[1:2, 1:2] * design))
  expect_equal(c(found$standard_error), errors, tolerance = 0.1)
  edges <- confint(found, level = 0.9)
  expect_equal(edges$upper - found$fitted, qt(0.95, found$error_df) * found$standard_error)
  expect_equal(edges$lower + edges$upper, 2 * found$fitted)
  expect_refusal(confint(found, level = 95), "between 0 and 1")
})

test_that("covariates take away the trends that they cause, in every form", {
  expect_gt(called(trends(time, genes)), 0.9)
  found <- trends(time, genes, covariates = data.frame(batch, age))
  expect_lt(called(found), 0.1)
  expect_identical(found$adjusted_for, c("batch", "age"))
  forms <- list(
    list(factor(batch, c("b", "unused", "a")), age), cbind(batch == "b", age),
    S4Vectors::DataFrame(batch = S4Vectors::Rle(batch), age)
  )
  for (form in forms) expect_equal(trends(time, genes, covariates = form)$p_value, found$p_value)
  expect_identical(trends(time, genes, covariates = batch)$adjusted_for, "covariate 1")
})

test_that("a factor of numbers has a level for each", {
  plate <- 0.5 + (time > 0.3) + (time > 0.7)
  shifted <- noise + 3 * (plate == 1.5)
  expect_gt(min(trends(time, shifted, covariates = plate)$effect), 0.4)
  expect_lt(max(trends(time, shifted, covariates = factor(plate))$effect), 0.15)
})

test_that("donors are the units of evidence", {
  donor <- rep(1:10, 30)
  sloped <- noise + (time - 0.5) * matrix(rnorm(10 * 200, sd = 3), 10)[donor, ]
  expect_gt(called(trends(time, sloped)), 0.15)
  expect_lt(called(trends(time, sloped, samples = donor)), 0.1)
})

test_that("depth is given, or read from counts", {
  cells <- fork()
  counts <- deep_counts(cells)
  found <- trends(cells$time, counts, depth = TRUE)
  expect_equal(found, trends(cells$time, counts, depth = rowSums(counts)))
  expect_identical(found$adjusted_for, "depth")
  expect_identical(trends(cells$time, t(counts), transposed = TRUE, depth = TRUE), found)
  expect_refusal(trends(time, genes, depth = TRUE), "cannot be read")
})

test_that("noise that made the positions does not vouch for itself", {
  position <- prcomp(noise[, 1:60])$x[, 1]
  naive <- trends(position, noise[, 1:60])
  expect_gt(called(naive), 0.3)
  expect_output(print(naive), "only rank them: see fitted_to")
  crossed <- trends(position, noise[, 1:60], fitted_to = TRUE)
  expect_lt(called(crossed), 0.15)
  expect_output(print(crossed), "60 features helped to place the rows")
  expect_identical(trends(position, noise[, 1:60], fitted_to = paste0("g", 60:1)), crossed)
  none <- trends(position, noise[, 1:60], fitted_to = FALSE)
  expect_identical(none$p_value, naive$p_value)
  expect_false(none$ranks_only)
})

test_that("groups have trends each, in the order of their levels", {
  groups <- factor(replace(batch, 1:10, NA), c("b", "a"))
  found <- trends(time, genes[, 1:3], df = 2, groups = groups)
  expect_named(found, c("b", "a"))
  model <- lm(genes[, 2] ~ time, subset = groups %in% "a")
  expect_equal(c(predict(found$a, 0.5, 2)), sum(coef(model) * c(1, 0.5)), tolerance = 1e-3)
  expect_identical(levels(as.data.frame(found)$group), c("b", "a"))
  expect_output(print(found), "in group a")
  expect_identical(confint(found, "g2")$a, confint(found$a, 2))
  expect_named(trends(time, genes[, 1], groups = rep(c(10, 9), 150)), c("9", "10"))
})

test_that("bad covariates are refused with their place", {
  refused <- function(text, ...) expect_refusal(trends(time, genes, ...), text)
  refused("row 7", covariates = list(age = replace(age, 7, NA)))
  refused("row 8", samples = replace(batch, 8, ""))
  refused("the covariate \"age\" must be a vector", covariates = list(age = 1:3))
  refused("the same name twice", covariates = list(a = age, a = batch))
  refused("no label in any row", groups = rep(NA, 300))
  refused("depth must be numbers", depth = batch)
  refused("fitted_to names \"absent\"", fitted_to = "absent")
  rownames(genes) <- paste0("cell", 1:300)
  refused("different orders", covariates = data.frame(age, row.names = rev(rownames(genes))))
})
