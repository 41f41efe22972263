#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "midline/matrix.hpp"
#include "trends/rows.hpp"

namespace midline {

/// The shapes of trend that the test looks for: orthonormal vectors over the rows, each summing to
/// zero. They are slow waves in the rank of the position, times the weight. Waves in the position
/// itself would let a few rows in a sparse stretch decide the test.
struct Contrasts {
  /// A row's entries in the contrasts are `weight` times those of its bin.
  struct Row {
    std::uint32_t bin = 0;
    /// 0 for a row too light to be tested.
    double weight = 0;
  };
  /// Rows of one bin whose weights are nearly the same.
  struct Group {
    Row typical;
    double count = 0;
  };

  /// A row for each bin of neighbouring positions, and a column for each contrast.
  Matrix waves;
  /// For each placed row.
  std::vector<Row> rows;
  /// The rows that are tested, by position, and the same in groups.
  std::vector<Row> tested;
  std::vector<Group> groups;
  double squared_leverage = 0;

  [[nodiscard]] std::size_t count() const { return waves.cols(); }
};

/// About `df` - 1 contrasts, or as many as the rows allow, which may be none.
Contrasts contrasts_for(const PlacedRows& rows, double df);

}  // namespace midline
