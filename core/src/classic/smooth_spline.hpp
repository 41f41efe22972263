#pragma once

#include <span>
#include <string>
#include <vector>

#include "midline/classic.hpp"
#include "support/workers.hpp"

namespace midline::classic {

/// A smoothing spline for each column, as one curve of cubic Bezier pieces.
struct SplineCurve {
  /// The positions at which the pieces meet, and the two ends.
  std::vector<double> knots;
  /// Three for each piece, and one more.
  Matrix points;

  void at(double lambda, std::span<double> out) const;
  /// A row for each of some ascending positions.
  [[nodiscard]] Matrix at(std::span<const double> lambda, const Workers& workers) const;
  /// The derivative with respect to lambda, at the first or the last knot.
  [[nodiscard]] std::vector<double> end_velocity(bool last) const;
};

/// `lambda` ascends, and is not all one value. `weights` are in its order, or empty, and stand in
/// for those of the options. Adds to `warnings` what it does not hold already.
SplineCurve smooth_spline(std::span<const double> lambda, const Matrix& columns,
                          std::vector<double> weights, const SmoothSpline& options,
                          const Workers& workers, std::vector<std::string>& warnings);

}  // namespace midline::classic
