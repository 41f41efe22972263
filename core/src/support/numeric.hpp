#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "midline/matrix.hpp"

namespace midline {

using Point = std::span<const double>;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

inline double square(double x) { return x * x; }
inline double cube(double x) { return x * x * x; }
inline double real(std::size_t count) { return static_cast<double>(count); }

/// The whole part of `x`, brought inside [0, count). NaN gives 0.
inline std::size_t cell(double x, std::size_t count) {
  return x > 0 ? static_cast<std::size_t>(std::min(x, real(count - 1))) : 0;
}

inline double sum(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// In eight parts, so that no addition waits for the last.
template <typename Term>
[[gnu::noinline]] double long_sum_of(std::size_t count, Term term) {
  std::array<double, 8> parts{};
  std::size_t j = 0;
  for (; j + parts.size() <= count; j += parts.size()) {
    for (std::size_t k = 0; k < parts.size(); ++k) parts[k] += term(j + k);
  }
  for (; j < count; ++j) parts[0] += term(j);
  return sum(parts);
}

/// The sum of `term(j)` for j below `count`.
template <typename Term>
[[gnu::always_inline]] inline double sum_of(std::size_t count, Term term) {
  if (count >= 32) return long_sum_of(count, term);
  double total = 0;
  for (std::size_t j = 0; j < count; ++j) total += term(j);
  return total;
}

inline double dot(Point a, Point b) {
  return sum_of(a.size(), [a = a.data(), b = b.data()](std::size_t j) { return a[j] * b[j]; });
}

inline double squared_distance(Point a, Point b) {
  return sum_of(a.size(),
                [a = a.data(), b = b.data()](std::size_t j) { return square(a[j] - b[j]); });
}

inline void assign(std::span<double> to, Point from) {
  std::copy(from.begin(), from.end(), to.begin());
}

/// to += factor * from
inline void add_scaled(std::span<double> to, double factor, Point from) {
  for (std::size_t j = 0; j < to.size(); ++j) to[j] += factor * from[j];
}

inline std::vector<double> difference(Point a, Point b) {
  std::vector<double> result(a.begin(), a.end());
  add_scaled(result, -1, b);
  return result;
}

/// The point at this share of the way between two others, which may lie beyond them.
inline std::vector<double> part_way(Point from, Point to, double share) {
  std::vector<double> point(from.size());
  add_scaled(point, 1 - share, from);
  add_scaled(point, share, to);
  return point;
}

inline void scale_by(std::span<double> values, double factor) {
  for (double& value : values) value *= factor;
}

/// Scales to length 1, unless it is zero, and returns the length that it had.
inline double normalise(std::span<double> vector) {
  const double length = std::sqrt(dot(vector, vector));
  if (length > 0) scale_by(vector, 1 / length);
  return length;
}

/// The polynomial with these coefficients, lowest power first.
inline double polynomial(std::span<const double> coefficients, double x) {
  double value = 0;
  for (std::size_t k = coefficients.size(); k-- > 0;) value = value * x + coefficients[k];
  return value;
}

/// The value with this share of the others below it. Reorders `values`.
double quantile(std::span<double> values, double share);

inline std::size_t index_of_max(std::span<const double> values) {
  return static_cast<std::size_t>(std::max_element(values.begin(), values.end()) - values.begin());
}

inline std::size_t index_of_min(std::span<const double> values) {
  return static_cast<std::size_t>(std::min_element(values.begin(), values.end()) - values.begin());
}

/// The mean of values that wrap round after `period`, between -period / 2 and period / 2.
double circular_mean(std::span<const double> values, double period);

/// The indices that sort `keys`, none of them NaN. Equal keys keep their order.
std::vector<std::size_t> sorted_order(std::span<const double> keys);

inline Matrix select_rows(const Matrix& matrix, std::span<const std::size_t> rows) {
  Matrix result(rows.size(), matrix.cols());
  for (std::size_t i = 0; i < rows.size(); ++i) assign(result[i], matrix[rows[i]]);
  return result;
}

inline std::vector<double> select(std::span<const double> values, std::span<const std::size_t> at) {
  std::vector<double> result(at.size());
  for (std::size_t i = 0; i < at.size(); ++i) result[i] = values[at[i]];
  return result;
}

inline Matrix reversed_rows(const Matrix& matrix) {
  Matrix result(matrix.rows(), matrix.cols());
  for (std::size_t i = 0; i < matrix.rows(); ++i) assign(result[i], matrix[matrix.rows() - 1 - i]);
  return result;
}

inline std::vector<double> weighted_mean(const Matrix& points, std::span<const double> weights) {
  std::vector<double> mean(points.cols());
  const double total = sum(weights);
  for (std::size_t i = 0; i < points.rows(); ++i) add_scaled(mean, weights[i] / total, points[i]);
  return mean;
}

}  // namespace midline
