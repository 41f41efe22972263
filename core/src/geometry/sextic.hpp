#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace midline {

/// The squared distance from a row to a cubic piece is a sextic in tau. It is held as half its
/// derivative, lowest power first.
using Slope = std::array<double, 6>;

/// The squared distance at `tau`, less that at the middle of the piece.
inline double rise(const Slope& a, double tau) {
  return tau *
         (2 * a[0] +
          tau * (a[1] + tau * (a[2] * (2.0 / 3) +
                               tau * (a[3] * 0.5 + tau * (a[4] * 0.4 + tau * a[5] * (1.0 / 3))))));
}

/// No more than the least of that on [-1, 1]: the parabola's, less all that the higher powers can
/// do.
inline double least_rise(const Slope& a) {
  const double slope = std::abs(a[0]);
  const double parabola = slope < a[1] ? -slope * slope / a[1] : a[1] - 2 * slope;
  return parabola - std::abs(a[2]) * (2.0 / 3) + std::min(a[3], 0.0) / 2 - 0.4 * std::abs(a[4]);
}

/// Where in [-1, 1] the sextic is least, whatever its shape. A tie goes to the smaller tau.
double global_minimum(const Slope& slope);

}  // namespace midline
