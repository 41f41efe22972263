#pragma once

#include <algorithm>

namespace midline {

/// The robust loss is the squared distance up to the cutoff. Its slope then falls evenly, to
/// nothing at this many times the squared cutoff. It is concave in the squared distance, so
/// reweighted least squares never raises it.
inline constexpr double kLossLevelsOff = 2.25;

struct Pull {
  double loss;
  /// The derivative of the loss with respect to the squared distance.
  double weight;
};

inline Pull robust_pull(double squared_distance, double cutoff) {
  const double limit = cutoff * cutoff;
  if (squared_distance <= limit) return {squared_distance, 1};
  const double taper = (kLossLevelsOff - 1) * limit;
  const double excess = std::min(squared_distance - limit, taper);
  return {limit + excess * (1 - excess / (2 * taper)), 1 - excess / taper};
}

}  // namespace midline
