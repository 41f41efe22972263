#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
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

/// Random bits that depend on a row's values alone.
std::uint64_t hash_row(Point row, std::uint64_t seed);

/// A distinct row that the survey drew, and all its copies.
struct Draw {
  /// A random number from the row's values, over its weight. Rows with the least keys make a
  /// sample that does not depend on their order or on how they are divided.
  double key = 0;
  std::uint64_t hash = 0;
  std::size_t row = 0;
  double weight = 0;
  double copies = 0;
  /// Where its values are, while draws are being merged.
  std::size_t slot = 0;
};

/// What one read of the rows finds out. Rows of weight 0 and dropped rows take no part.
struct Survey {
  std::vector<Spread> columns;
  /// Every row whose key is below `threshold`, by rising key, and their values.
  std::vector<Draw> draws;
  Matrix points;
  double threshold = kInfinity;

  [[nodiscard]] bool drew_every_row() const { return threshold == kInfinity; }
  /// The weight that a draw stands for, in the sample of those with keys below `limit`.
  [[nodiscard]] double stands_for(std::size_t draw, double limit) const {
    return std::max(draws[draw].weight, draws[draw].copies / limit);
  }
};

struct SurveyPlan {
  double threshold;
  std::uint64_t seed;
  /// The threshold is lowered where it would draw more rows than this.
  std::size_t most;
};

/// One read, which checks every value.
Survey survey_once(const Rows& rows, const SurveyPlan& plan, const Workers& workers);

/// The survey of all the rows, from those of its parts in order.
Survey merged(const std::vector<Survey>& parts, std::size_t most);

using Surveyor = std::function<Survey(const SurveyPlan&)>;

/// Draws about `wanted` distinct rows, with chances in proportion to weight. It takes one read,
/// unless there are many ties or very unequal weights.
Survey survey(const Surveyor& read, std::size_t rows, double total_weight, std::size_t wanted,
              std::uint64_t seed);

}  // namespace midline
