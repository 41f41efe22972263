#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "midline/matrix.hpp"
#include "support/numeric.hpp"
#include "support/workers.hpp"

namespace midline {

/// Points laid out for measuring the distance to all of them at once.
class PointSet {
 public:
  explicit PointSet(const Matrix& points);

  /// Returns the index of the nearest point.
  std::size_t measure(Point x);
  /// To each point, from the last `x` measured.
  [[nodiscard]] std::span<const double> squared_distances() const {
    return {distances_.data(), size_};
  }

 private:
  std::size_t size_;
  Matrix columns_;
  std::vector<double> distances_;
};

struct Link {
  std::size_t to;
  double length;
};

/// For each row, its `count` nearest other rows (or all of them), nearest first.
std::vector<std::vector<Link>> nearest_neighbours(const Matrix& points, std::size_t count,
                                                  const Workers& workers);

}  // namespace midline
