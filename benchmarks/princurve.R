# Times princurve: Rscript princurve.R POINTS ROWS COLUMNS POSITIONS APPROX_POINTS REPEATS
# Both files hold raw doubles, column after column. Prints the least seconds spent in a fit.
args <- commandArgs(trailingOnly = TRUE)
rows <- as.integer(args[2])
x <- matrix(readBin(args[1], "double", rows * as.integer(args[3])), nrow = rows)
invisible(loadNamespace("princurve"))
approx <- as.integer(args[5])
seconds <- Inf
for (run in seq_len(as.integer(args[6]))) {
  began <- Sys.time() # system.time() counts only whole milliseconds
  fit <- princurve::principal_curve(x, approx_points = approx)
  seconds <- min(seconds, as.double(Sys.time() - began, units = "secs"))
}
writeBin(as.double(fit$lambda), args[4])
cat(seconds)
