#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "midline/curve.hpp"

namespace midline {

/// A curve and the rows about it, at even steps from its start to its end.
struct Profile {
  std::vector<double> position;
  /// In the data's units.
  Matrix points;
  std::vector<double> curvature;
  /// Of the band about the curve that holds 95% of the rows near there, outliers aside.
  std::vector<double> width;
  /// The weight of those rows for each unit of length.
  std::vector<double> density;
};

/// `position` and `distance` are those of rows on this curve, and `weights` is empty or has one for
/// each. With a `count` of 0 there are enough steps to follow every bend.
Profile profile(const Curve& curve, std::span<const double> position,
                std::span<const double> distance, std::span<const double> weights = {},
                std::size_t count = 0);

}  // namespace midline
