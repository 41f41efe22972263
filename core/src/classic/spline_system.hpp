#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "classic/spline_sums.hpp"
#include "support/banded.hpp"

namespace midline::classic {

/// The cubic B-splines on the knots of some sums, with their weighted products and their exact
/// penalty for positions scaled to [0, 1].
class SplineBasis {
 public:
  /// Knots nearer together than `least_gap`, on that scale, are left out.
  SplineBasis(const SplineSums& sums, double least_gap);

  /// The penalty that smooth.spline's `spar` multiplies.
  [[nodiscard]] double spar_unit() const;

 private:
  friend class SplineSystem;

  /// On one interval of the sums: the Bezier coefficients of the four B-splines from `first` on.
  struct Piece {
    std::size_t first;
    std::array<Four, 4> bezier;  // [control point][B-spline]
  };

  SplineBasis(const SplineSums& sums, const std::vector<double>& knots);

  std::vector<Piece> pieces_;
  Banded gram_;
  Banded penalty_;
};

/// The normal equations under one penalty, factorised once for any number of columns.
class SplineSystem {
 public:
  SplineSystem(const SplineSums& sums, double penalty);

  /// The penalty at which the spline is a straight line, to about nine digits.
  static double stiffest(const SplineSums& sums) { return 1e6 * sums.total_weight; }

  /// The trace of the smoother.
  [[nodiscard]] double df() const;
  /// For each interval, the form that gives a unit weight's leverage from its Bernstein values.
  [[nodiscard]] std::vector<std::array<Four, 4>> leverage_forms() const;
  /// The Bezier control points of the fits to `count` columns from `first` on.
  [[nodiscard]] Matrix solve(std::size_t first, std::size_t count) const;

 private:
  const SplineSums& sums_;
  SplineBasis basis_;
  BandedFactor factor_;
};

}  // namespace midline::classic
