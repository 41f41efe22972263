# Times princurve: Rscript princurve.R POINTS ROWS COLUMNS POSITIONS APPROX_POINTS
# Both files hold raw doubles, column after column. Prints the seconds spent in the fit.
args <- commandArgs(trailingOnly = TRUE)
rows <- as.integer(args[2])
x <- matrix(readBin(args[1], "double", rows * as.integer(args[3])), nrow = rows)
invisible(loadNamespace("princurve"))
approx <- as.integer(args[5])
seconds <- system.time(fit <- princurve::principal_curve(x, approx_points = approx))[["elapsed"]]
writeBin(as.double(fit$lambda), args[4])
cat(seconds)
