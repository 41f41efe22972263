cells <- fork()
x <- cells$x
result <- lineages(x, cells$type, "stem")

test_that("a fork has two lineages, which order their rows", {
  expect_identical(
    result$paths, list(down = c("stem", "fork", "down"), up = c("stem", "fork", "up"))
  )
  for (leaf in c("down", "up")) {
    expect_gt(cor(result$position[, leaf], cells$time, "complete.obs", "spearman"), 0.98)
  }
  expect_identical(is.na(result$position), result$weights == 0)
  expect_true(all(is.na(result$position[cells$type == "up", "down"])))
  expect_identical(rownames(result$position), rownames(x))
  expect_equal(result$centres["up", ], colMeans(x[cells$type == "up", ]), tolerance = 0.05)
  expect_setequal(paste(result$edges$source, result$edges$target), c("stem fork", "fork down",
                                                                     "fork up"))
  trunk <- shared_length(result, "up", 1)
  expect_gt(trunk, 0.5)
  expect_equal(curve_at(result$curves$up, trunk / 2), curve_at(result$curves$down, trunk / 2))
})

test_that("labels of any type and order give the same numbers", {
  same <- function(other) expect_identical(unname(other$position), unname(result$position))
  code <- match(cells$type, c("down", "fork", "stem", "up"))
  same(lineages(x, factor(cells$type, c("up", "unused", "stem", "fork", "down")), "stem"))
  same(lineages(x, c(2, 10, 1e5, 2e5)[code], "100000"))
  same(lineages(x, factor(paste(c(2, 10, 11, 100))[code]), 11))
  same(lineages(x, c(0.3, 0.1 + 0.2, 1, 1.5)[code], 1))
  same(lineages(data.frame(x, type = cells$type), "type", "stem"))
  same(lineages(x, cells$type, root_rows = cells$time < 0.3))
  frame <- data.frame(code, x)
  same(lineages(frame, factor(frame$code), 3))
  same(lineages(cbind(x, code), "code", 3))
})

test_that("labels are in natural order", {
  labels <- c("1.10", "2C", "16C", "B", "a", "a01", "a1", "a2", "a10", "a b", "\u00e9")
  expect_identical(encode_clusters(rev(labels), 11)$labels, labels)
  expect_identical(encode_clusters(c(10, -3, 0.5, -0, NaN), 5)$labels, c("-3", "0", "0.5", "10"))
})

test_that("unlabelled rows are placed, however they are marked", {
  marked <- function(mark) lineages(x, replace(cells$type, 1:30, mark), "stem")
  found <- marked(c(NA, "", "-1"))
  expect_identical(found, marked(NA))
  expect_identical(unname(which(is.na(found$clusters))), 1:30)
  expect_false(anyNA(found$mean_position))
  expect_output(print(found), "4, and 30 rows in none")
  numbers <- replace(as.integer(factor(cells$type)), 1:30, c(-1, NA))
  expect_identical(lineages(x, numbers, 3)$mean_position, found$mean_position)
})

test_that("clusters are found, and one cluster is one lineage", {
  found <- lineages(x, root = rownames(x)[which.min(cells$time)])
  expect_length(found$paths, 2)
  expect_identical(as.character(found$clusters[which.min(cells$time)]), "0")
  single <- lineages(x[cells$side > 0, ], rep("all", sum(cells$side > 0)), "all")
  expect_identical(single$paths, list(all = "all"))
  expect_identical(tree_from_json(tree_to_json(single)), single$tree)
  expect_output(print(summary(single)), "1 lineage from all")
  expect_identical(drawn_text(plot(single, "tree")), "all")
})

test_that("options reach the core", {
  expect_true("fork" %in% names(suppressWarnings(lineages(x, cells$type, "stem", "fork"))$paths))
  plain <- lineages(x, cells$type, "stem", resamples = 0, standardize = TRUE, df = 4, threads = 1)
  expect_identical(plain$edges$support, rep(NA_real_, 3))
  expect_equal(plain$curves$up$scale, unname(apply(x, 2, sd)), tolerance = 0.01)
  expect_equal(max(plain$df), 4, tolerance = 0.1)
  holed <- replace(x, 6, NA)
  expect_refusal(lineages(holed, cells$type, "stem"), "row 6, column \"a\"")
  dropped <- lineages(holed, cells$type, "stem", missing = "drop")
  expect_identical(dropped$weights[6, ], c(down = 0, up = 0))
  expect_identical(nrow(drawn_points(plot(dropped))[[2]]), nrow(x) - 1L)
})

test_that("bad clusters and roots are refused with the choices", {
  labels <- '"down", "fork", "stem", "up"'
  expect_refusal(lineages(x, cells$type, "trunk"), labels)
  expect_refusal(lineages(x, cells$type), labels)
  expect_refusal(lineages(x, cells$type, 1:2), "pass root_rows")
  expect_refusal(lineages(x, cells$type, "stem", "tip"), labels)
  expect_refusal(lineages(x, cells$type, "stem", root_rows = 1), "not both")
  expect_refusal(lineages(x, root = "stem"), "without clusters")
  expect_refusal(lineages(x, root = 1, ends = "up"), "needs clusters")
  expect_refusal(lineages(x, cells$type[-1], "stem"), "each of 400 rows")
  expect_refusal(lineages(x, "type", "stem"), "must name one column")
  expect_refusal(lineages(x, x, 1), "max.col")
  expect_refusal(lineages(x, rep(NA, 400), 1), "gives no row a cluster")
  expect_refusal(lineages(rbind(x, x), 1:800, 1), "over 500")
  expect_refusal(lineages(x, rev(setNames(cells$type, rownames(x))), "stem"), "different orders")
})

test_that("predict gives the fitted rows their results again, after saveRDS too", {
  expect_identical(predict(through_rds(result), x[, 2:1]), predict(result))
  expect_identical(predict(result, x[7, ])$position[1, ], result$position[7, ])
  expect_identical(dim(predict(result, x[0, ])$weights), c(0L, 2L))
  expect_refusal(predict(result, cbind(a = 1, z = 2)), "no column \"b\"")
  expect_refusal(predict(result, new_data = x), "unused argument")
})

test_that("tables and descriptions have every lineage", {
  frame <- as.data.frame(result)
  expect_named(frame, c(
    "a", "b", "cluster", "position_1", "weight_1", "position_2", "weight_2", "position", "distance",
    "outlier"
  ))
  expect_identical(frame$position_2, unname(result$position[, "up"]))
  expect_identical(as.data.frame(predict(result, x)), frame[-3])
  expect_identical(summary(result)$clusters$rows, as.vector(table(cells$type)))
  for (each in list(result, summary(result), result$tree, predict(result))) {
    expect_output(print(each), "lineage 2   stem > fork > up")
  }
  tree <- result$tree
  tree$edges$support[tree$edges$target == "up"] <- 0.4
  expect_output(print(tree), "fork > up 40%, 100% for every other edge")
})

test_that("a tree file gives the same tree", {
  path <- tempfile()
  awkward <- c(down = "d\u00f6wn \"1\"", fork = "7", stem = "NA", up = "%s\\")[cells$type]
  for (found in list(lineages(x, awkward, "NA"), lineages(unname(x), root = 1, resamples = 0))) {
    save_tree(found, path)
    expect_identical(load_tree(path), found$tree)
  }
  expect_refusal(load_curve(path), "Open it with load_tree()")
  expect_refusal(tree_from_json(curve_to_json(result$curves$up)), "Open it with load_curve()")
})

test_that("a damaged tree file is refused", {
  edited <- function(from, to) tree_from_json(sub(from, to, tree_to_json(result), fixed = TRUE))
  expect_refusal(edited('"version": 1', '"version": 3'), "Upgrade")
  expect_refusal(edited('"fork"', '"up"'), "more than one label")
  expect_refusal(edited('"fork"', "1.5"), "a string or an integer")
  expect_refusal(edited("[[2, 1, 0]", "[[2, 1, 4]"), "index into")
  expect_refusal(edited("[[2, 1, 0]", "[[1, 0]"), "damaged: every path must begin at a root")
  expect_refusal(edited('"edges": [', '"edges": [3, '), "must be an object")
  expect_refusal(edited('"from"', '"form"'), "index into")
  expect_refusal(edited('"blur"', '"blue"'), "finite number")
  expect_refusal(edited('"closed": false', '"closed": 0'), "\"closed\" must be")
})

test_that("lineages are drawn over the rows, and over an embedding", {
  own <- drawn_points(plot(result))
  expect_equal(own[[2]], unname(x))
  expect_equal(own[5:6], lapply(result$curves, curve_vertices), ignore_attr = TRUE)
  expect_true(all(c("down", "up", "fork") %in% drawn_text(plot(result))))
  expect_true(all(c("down", "position on up") %in% drawn_text(plot(result, lineage = 2))))
  carried <- drawn_points(plot(predict(result, x), lineage = "up", embedding = warp(x)))
  expect_equal(carried[[2]], unname(warp(x)))
  expect_equal(carried[5:6], embed_curve(result, warp(x)), ignore_attr = TRUE)
  expect_equal(drawn_points(c(plot(x), lines(result)))[2:3], own[5:6])
  expect_refusal(drawn_points(plot(result, embedding = x[1:9, ])), "9 rows for 400")
  expect_refusal(drawn_points(plot(result, lineage = 3)), "from 1 to 2")
  expect_refusal(drawn_points(plot(predict(result), color = "cluster")), "have no cluster")
})

test_that("lineages have colours that no cluster has, beyond a black trunk", {
  calls <- drawn(plot(result), "C_plotXY")
  colours <- lapply(calls, `[[`, 5)
  lightness <- function(colours) {
    grDevices::convertColor(t(grDevices::col2rgb(unlist(colours))) / 255, "sRGB", "Lab")[, "L"]
  }
  expect_false(colours[[5]] == colours[[6]])
  expect_lt(max(lightness(colours[5:6])), min(lightness(colours[2])) - 15)
  expect_identical(colours[[7]], "black")
  trunk <- drawn_points(plot(result))[[7]]
  expect_lt(abs(sum(sqrt(rowSums(diff(trunk)^2))) - shared_length(result, 1, 2)), 0.25)
})

test_that("paths that begin behind their root are drawn from it", {
  along <- seq(-1, 10, by = 0.5)
  joined <- from_one_start(list(cbind(along, 0), cbind(-along, 0)))
  expect_equal(lapply(joined, function(path) range(path[, 1])), list(c(0, 10), c(-10, 0)))
})

test_that("the tree shows its support and its rivals", {
  doubted <- result
  doubted$tree$edges$support <- c(1, 0.7, 0.97)
  doubted$rivals <- data.frame(source = c("up", "stem"), target = "down", support = c(0.3, 0.01))
  text <- drawn_text(plot(doubted, "tree"))
  expect_true(all(c("stem", "up", "100%", "70%", "30%", "rival edge") %in% text))
  expect_false("1%" %in% text)
  expect_false("30%" %in% drawn_text(plot(doubted$tree)))
})
