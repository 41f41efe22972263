cells <- fork()
genes <- cbind(fork_genes(cells), constant = 1)
result <- lineages(cells$x, cells$type, "stem")

test_that("the marker of a fate differs, and is higher on its side", {
  found <- compare_trends(result, genes)
  expect_identical(found$sides, c("down", "up"))
  expect_identical(top_features(found, fdr = 1e-3), "upper")
  expect_identical(as.character(found$higher[c("upper", "constant")]), c("up", NA))
  expect_equal(found$effect, found$levels[, "down"] - found$levels[, "up"])
  expect_identical(as.data.frame(found, sort = TRUE)$feature, top_features(found))
  turned <- compare_trends(result, t(genes), lineage = c("up", "down"), transposed = TRUE)
  expect_equal(turned$effect, -found$effect)
  expect_output(print(found), "down against up, in 5 features")
})

test_that("a difference is found only in the stretch where it lies", {
  set.seed(2)
  tip <- rnorm(400) + 3 * (cells$time > 2.6 & cells$side > 0)
  expect_gt(compare_trends(result, tip, "fork")$p_value, 0.01)
  ends <- compare_trends(result, tip, "end")
  expect_lt(ends$p_value, 1e-6)
  expect_output(print(ends), "at their ends")
})

test_that("straight trends of two groups are compared much as by anova", {
  set.seed(3)
  time <- runif(600)
  group <- sample(c("ko", "wt"), 600, replace = TRUE)
  age <- rnorm(600)
  y <- matrix(rnorm(600 * 30), 600) + time + age + outer(group == "ko", seq(0, 0.3, length = 30))
  found <- compare_trends(time, y, groups = group, covariates = age, df = 2)
  theirs <- apply(y, 2, function(y) anova(lm(y ~ age + time), lm(y ~ age + time * group))$F[2])
  # The core's shapes and stretch are near to lm's, and not the same.
  expect_gt(cor(found$statistic, theirs), 0.95)
  expect_equal(mean(found$statistic), mean(theirs), tolerance = 0.15)
  # lm's standard error is 0.08.
  expect_lt(max(abs(found$effect + coef(lm(y ~ group + age + time))[2, ])), 0.08)
})

test_that("lineages without names keep their numbers", {
  found <- compare_trends(unname(result$position), genes, lineage = 2:1, weights = result$weights)
  expect_identical(found$sides, c("lineage 2", "lineage 1"))
})

test_that("what cannot be compared is refused", {
  halves <- rep(c("a", "b"), 200)
  expect_refusal(compare_trends(cells$time, genes), "nothing to compare")
  expect_refusal(compare_trends(cells$time, genes, lineage = 1), "there is one curve")
  expect_refusal(compare_trends(result, genes, "tip"), "where must be one of")
  expect_refusal(compare_trends(result, genes, groups = halves), "Choose one of the lineages")
  expect_identical(compare_trends(result, genes, groups = halves, lineage = 1)$sides, c("a", "b"))
  expect_refusal(compare_trends(cells$time, genes, groups = halves, covariates = halves), "apart")
})
