#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "midline/matrix.hpp"
#include "trends/hypothesis.hpp"
#include "trends/terms.hpp"

namespace midline {

/// What a test looks for, as functions of the rank of the position. Functions of the position
/// itself would let a few rows in a sparse stretch decide every test.
struct Shapes {
  /// Rows of the same class at neighbouring positions, where every shape is level.
  Classes cells;
  /// These have a row for each shape, and a column for each cell. The waves come slowest first.
  Matrix waves{};
  /// The share of its squares that each wave adds to the statistic.
  std::vector<double> emphasis{};
  /// Short stretches, and ever shorter ones at either end.
  Matrix windows{};
  /// Each side's share of the cells.
  Matrix sides{};
};

/// `weights` stand in for those of the question's rows. `count` is how many waves each side gets.
Shapes shapes_for(const Hypothesis& hypothesis, std::span<const double> weights, std::size_t count);

}  // namespace midline
