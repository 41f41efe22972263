#pragma once

#include <cmath>
#include <numbers>

namespace midline {

/// For positive `x`, by Stirling's series. std::lgamma writes to a global, so threads cannot share
/// it.
inline double log_gamma(double x) {
  double product = 1;
  while (x < 10) product *= x++;
  const double r = 1 / (x * x);
  const double series =
      (1.0 / 12 - r * (1.0 / 360 - r * (1.0 / 1260 - r * (1.0 / 1680 - r / 1188)))) / x;
  return (x - 0.5) * std::log(x) - x + 0.5 * std::log(2 * std::numbers::pi) + series -
         std::log(product);
}

}  // namespace midline
