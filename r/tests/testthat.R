library(testthat)
library(midline)

test_check("midline")
