#pragma once

namespace midline {

/// A test's statistic, and the natural logarithm of its p-value.
struct Significance {
  double statistic = 0;
  double log_p = 0;
};

/// The logarithm of the chance that a Beta(a, b) variable exceeds `x`. It keeps its digits where
/// the chance itself underflows.
double log_beta_tail(double x, double a, double b);

/// The same for the Beta law with this mean and variance.
double log_beta_tail_for(double x, double mean, double variance);

/// The cumulants of a sum of shuffled values. Its far tail is made by a few large ones landing
/// together, and so is like that of a Poisson number of equal jumps.
struct Lumps {
  double second = 0;
  double third = 0;
  double fourth = 0;

  /// The size of the upward jumps, in standard deviations of the sum. It is 0 for normal values.
  [[nodiscard]] double jump() const;
};

/// How surprising `z` standard deviations are for such a sum, beside a normal one: the ratio of
/// their large-deviation rates.
double surprise_ratio(double z, double jump);

/// The logarithm of the chance that it reaches `z`, for `z` of 2 or more.
double log_lumpy_tail(double z, double jump);

}  // namespace midline
