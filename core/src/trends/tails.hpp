#pragma once

#include <span>

#include "trends/contrasts.hpp"
#include "trends/values.hpp"

namespace midline {

/// The logarithm of the chance that a Beta(a, b) variable exceeds `x`. It keeps its digits where
/// the chance itself underflows.
double log_beta_tail(double x, double a, double b);

/// How surprising these `scores` on the contrasts are for shuffled `values`, beside normal values
/// with the same scores: the ratio of the two large-deviation rates, and 1 at most. Moments cannot
/// say this, since the far tail of a skewed feature is made by a few values landing together.
double surprise_ratio(const Contrasts& contrasts, const Values& values,
                      std::span<const double> scores);

}  // namespace midline
