#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "data/blocks.hpp"
#include "midline/matrix.hpp"
#include "support/numeric.hpp"
#include "support/workers.hpp"

namespace midline {

/// The weighted mean of one column, and the sum of squares about it.
struct Spread {
  double weight = 0;
  double mean = 0;
  double squares = 0;

  void merge(const Spread& other);
};

/// A distinct row that the survey drew, and all its copies.
struct Draw {
  /// A random number from the row's values, over its weight. Rows with the least keys make a
  /// sample that does not depend on their order or on how they are divided.
  double key = 0;
  std::uint64_t hash = 0;
  std::size_t row = 0;
  double weight = 0;
  double copies = 0;
};

/// What one read of the rows finds out. Rows of weight 0 and dropped rows take no part.
struct Survey {
  std::vector<Spread> columns;
  /// Every row whose key is below `threshold`, by rising key, and their values.
  std::vector<Draw> draws;
  Matrix points;
  double threshold = kInfinity;

  [[nodiscard]] bool drew_every_row() const { return threshold == kInfinity; }
};

/// Checks every value, and draws about `wanted` distinct rows with chances in proportion to weight.
Survey survey(const Rows& rows, std::size_t wanted, std::uint64_t seed, const Workers& workers);

}  // namespace midline
