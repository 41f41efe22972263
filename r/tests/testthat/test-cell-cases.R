# The AnnData and the .h5ad adapters are held to the same table.
cases <- utils::read.csv(test_path("cell-cases.csv"), colClasses = "character")

test_that("a SingleCellExperiment finds each root of the shared table", {
  skip_if_not_installed("SingleCellExperiment")
  set.seed(1)
  time <- seq(0, 1, length.out = 150)
  step <- replace(pmin(floor(3 * time), 2), 75, NA)
  x <- cbind(3 * time, sin(3 * time)) + rnorm(300, sd = 0.04)
  rownames(x) <- paste0("c", 1:150)
  sce <- SingleCellExperiment::SingleCellExperiment(
    list(counts = t(x)),
    colData = data.frame(
      stage = c("early", "mid", "late")[step + 1], step = step,
      phase = ifelse(time > 0.8, "none", "some"), last = time > 0.9
    ),
    reducedDims = list(PCA = x)
  )
  for (k in seq_len(nrow(cases))) {
    case <- cases[k, ]
    fit <- function() {
      sce_pseudotime(sce, root = case$root, groupby = if (nzchar(case$groupby)) case$groupby)
    }
    if (nzchar(case$error)) {
      expect_error(fit(), class = "midline_input_error")
    } else {
      rising <- if (case$starts == "early") time else -time
      expect_gt(cor(fit()$midline_position, rising), 0.99)
    }
  }
})
