# Noisy points on a parabola, with each one's true place in the attribute "truth".
parabola <- function(n = 200, seed = 1) {
  set.seed(seed)
  t <- runif(n, -1, 1)
  structure(cbind(a = t, b = t^2) + rnorm(2 * n, sd = 0.05), truth = t)
}

ring <- function(n = 200) {
  set.seed(2)
  angle <- runif(n, 0, 2 * pi)
  cbind(a = cos(angle), b = sin(angle)) + rnorm(2 * n, sd = 0.05)
}

expect_refusal <- function(call, text) {
  testthat::expect_error(call, text, fixed = TRUE, class = "midline_input_error")
}

# The arguments of each call that `code` makes to one of R's drawing primitives.
drawn <- function(code, primitive) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  grDevices::dev.control("enable")
  force(code)
  calls <- lapply(grDevices::recordPlot()[[1]], function(entry) as.list(entry[[2]]))
  lapply(Filter(function(call) identical(call[[1]]$name, primitive), calls), `[`, -1)
}

# The points of each call to points() or lines(), and all the text that was written.
drawn_points <- function(code) {
  lapply(drawn(code, "C_plotXY"), function(call) cbind(call[[1]]$x, call[[1]]$y))
}

drawn_text <- function(code) unlist(lapply(drawn(code, "C_text"), `[[`, 2), use.names = FALSE)
