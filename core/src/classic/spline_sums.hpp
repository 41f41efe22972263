#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "midline/classic.hpp"
#include "support/workers.hpp"

namespace midline::classic {

using Four = std::array<double, 4>;

/// The cubic Bernstein polynomials at `u`, from 0 to 1.
inline Four bernstein(double u) {
  const double v = 1 - u;
  return {v * v * v, 3 * u * v * v, 3 * u * u * v, u * u * u};
}

/// smooth.spline's number of knots for this many distinct positions.
std::size_t knot_count(std::size_t distinct);

/// Everything that a smoothing spline needs from the rows, gathered in one pass. On each interval
/// between knots the sums are taken against the Bernstein polynomials, which are never negative: so
/// nothing cancels, and a basis function that no row supports gets exactly 0.
struct SplineSums {
  /// `lambda` ascends, and is not all one value. `weights` are in its order, or empty.
  SplineSums(std::span<const double> lambda, const Matrix& columns, std::span<const double> weights,
             const SmoothSpline& options, const Workers& workers);

  [[nodiscard]] std::size_t groups() const { return first_row.size() - 1; }
  [[nodiscard]] std::size_t intervals() const { return knots.size() - 1; }
  [[nodiscard]] double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }

  /// Calls `visit(first row, end row, Bernstein values)` for each group of an interval.
  template <typename Visit>
  void for_groups(std::size_t interval, const Visit& visit) const {
    const double per_unit = 1 / (knots[interval + 1] - knots[interval]);
    const std::size_t end = interval + 1 == intervals() ? groups() : knot_group[interval + 1];
    for (std::size_t g = knot_group[interval]; g < end; ++g) {
      visit(first_row[g], first_row[g + 1],
            bernstein((lambda[first_row[g]] - knots[interval]) * per_unit));
    }
  }

  std::span<const double> lambda;
  std::span<const double> weights;
  /// Where each group of nearly equal positions begins, and then the number of rows.
  std::vector<std::uint32_t> first_row;
  std::vector<std::size_t> knot_group;
  /// On the scale of `lambda`.
  std::vector<double> knots;
  /// For each interval, the weighted products of the polynomials with each other.
  std::vector<std::array<Four, 4>> gram;
  /// Four rows for each interval: the weighted products of the polynomials with the columns.
  Matrix moments;
  double total_weight = 0;
  std::size_t weighted_groups = 0;
};

}  // namespace midline::classic
