#pragma once

#include <cstddef>
#include <vector>

#include "midline/trends.hpp"
#include "trends/rows.hpp"
#include "trends/terms.hpp"

namespace midline {

/// Positions and weights with a column for each side, held as a row for each. A row that is not on
/// a side has NaN there.
struct Placing {
  Matrix position;
  Matrix weights;

  [[nodiscard]] std::size_t sides() const { return position.rows(); }
  /// The rows that are on any side.
  [[nodiscard]] std::vector<std::size_t> used() const;
};

/// Checks the arguments. The groups are not yet told apart.
Placing placing_of(const Sides& sides, const TrendOptions& options);

/// With a side for each group, if there are groups.
Placing by_group(Placing placing, const Sides& sides);

/// What a test asks of each feature: whether it follows position, or differs between sides.
struct Hypothesis {
  PlacedRows rows;
  double df = 0;
  /// How many shapes it looks for, from the slowest on, and whether also for local changes.
  std::size_t shapes = 0;
  bool local = true;
  /// For a comparison: the rows that are on the same sides form a class. Each class has a row of
  /// `membership`, with its share on each side.
  Classes classes{};
  Matrix membership{};
  /// The knots of the trend that the sides share.
  std::size_t shared_knots = 0;

  [[nodiscard]] bool compares() const { return membership.cols() > 0; }
};

Hypothesis trend_hypothesis(PlacedRows rows, double df);

/// Throws InputError if the sides have too few rows apart from each other, at the same positions.
Hypothesis comparison_hypothesis(const Placing& placing, Where where, const TrendOptions& options);

}  // namespace midline
