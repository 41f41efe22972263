#pragma once

#include <cstddef>
#include <vector>

#include "midline/matrix.hpp"

namespace midline {

/// Rows in order along a curve.
struct Residuals {
  Matrix across;
  /// Unit vectors, at each row's foot.
  Matrix tangents;
  /// 0 for an outlier.
  std::vector<double> weights;
  bool closed;
};

/// The noise model at each row.
struct Noise {
  /// The density of the row's residual, among the directions across the curve.
  std::vector<double> log_density;
  /// The standard deviation of the noise along the curve.
  std::vector<double> width;
};

/// Fits Student-t noise with one covariance, whose size at each row comes from the `reach` rows on
/// each side of it. Round noise of one size would have the curve weave through a thick stretch, or
/// along a wide direction that carries no signal.
Noise fit_noise(const Residuals& rows, std::size_t reach, double floor);

}  // namespace midline
