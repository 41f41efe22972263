#pragma once

#include <vector>

#include "data/neighbours.hpp"
#include "data/sample.hpp"
#include "midline/matrix.hpp"

namespace midline {

/// A sample as the search sees it.
struct Cloud {
  Matrix points;
  /// Tempered.
  std::vector<double> weights;
  /// The number of equally weighted rows that would say as much.
  double evidence = 0;
  /// Detail finer than this is not worth fitting. Without a floor, the likelihood of exact or
  /// rounded data would have no bound.
  double noise_floor = 0;
  /// The density at each row of a broad background, from which outliers are taken to come.
  std::vector<double> log_background;
};

/// `rounding` is the noise that rounding has hidden, if any.
Cloud make_cloud(Sample sample, double rounding);

/// Where most rows are repeated, their values were rounded to about the distance between
/// neighbours.
double rounding_noise(const Sample& sample, const std::vector<std::vector<Link>>& neighbours);

}  // namespace midline
