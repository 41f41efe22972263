#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <vector>

#include "midline/matrix.hpp"
#include "support/numeric.hpp"
#include "support/random.hpp"

namespace midline::samples {

inline Matrix normal(std::size_t rows, std::size_t cols, Random& random) {
  Matrix points(rows, cols);
  for (double& value : points.values()) value = random.normal();
  return points;
}

inline Matrix random_walk(std::size_t rows, std::size_t cols, Random& random) {
  Matrix points = normal(rows, cols, random);
  for (std::size_t i = 1; i < rows; ++i) add_scaled(points[i], 1, points[i - 1]);
  return points;
}

/// Noisy points of a curve in the first two columns, with `truth` uniform on [0, 1].
struct Cloud {
  Matrix points;
  std::vector<double> truth;
};

template <typename Shape>
Cloud around(Shape shape, std::size_t rows, std::size_t cols, double noise, std::uint64_t seed) {
  Random random(seed, 0);
  Cloud cloud{normal(rows, cols, random), std::vector<double>(rows)};
  scale_by(cloud.points.values(), noise);
  for (std::size_t i = 0; i < rows; ++i) {
    const auto [x, y] = shape(cloud.truth[i] = random.uniform());
    cloud.points[i][0] += x;
    cloud.points[i][1] += y;
  }
  return cloud;
}

inline std::pair<double, double> parabola(double u) { return {2 * u - 1, square(2 * u - 1)}; }

inline std::pair<double, double> circle(double u) {
  return {std::cos(2 * std::numbers::pi * u), std::sin(2 * std::numbers::pi * u)};
}

inline std::pair<double, double> spiral(double u) {
  const auto [x, y] = circle(2 * u);
  return {(0.3 + u) * x, (0.3 + u) * y};
}

/// The magnitude of Spearman's correlation, for values without ties.
inline double rank_agreement(std::span<const double> a, std::span<const double> b) {
  const std::size_t n = a.size();
  std::vector<double> difference(n);
  const auto by_a = sorted_order(a);
  const auto by_b = sorted_order(b);
  for (std::size_t k = 0; k < n; ++k) {
    difference[by_a[k]] += real(k);
    difference[by_b[k]] -= real(k);
  }
  return std::abs(1 - 6 * dot(difference, difference) / (real(n) * (square(real(n)) - 1)));
}

}  // namespace midline::samples
