#pragma once

#include <array>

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

/// Where in [-1, 1] the sextic is least, whatever its shape. A tie goes to the smaller tau.
double global_minimum(const Slope& slope);

}  // namespace midline
