#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "midline/trends.hpp"
#include "support/numeric.hpp"
#include "support/workers.hpp"
#include "trends/column.hpp"

namespace midline {

struct Dimensions {
  std::size_t rows;
  std::size_t cols;
};

Dimensions shape_of(const Features& features);

/// `place` is the column's place among those that were asked for.
using ColumnVisitor = std::function<void(std::size_t place, Column column, Room& room)>;

/// Calls `visit` once for each of `columns`, on any thread, with a copy of its values in `rows`.
/// Both rise. Every layout of the same matrix gives the same columns, and so the same bits later
/// on.
void for_each_column(const Features& features, std::span<const std::size_t> rows,
                     std::span<const std::size_t> columns, const Workers& workers,
                     const ColumnVisitor& visit);

/// Of a row's values that are not zero.
struct RowTotal {
  double sum = 0;
  double least = kInfinity;
  std::size_t count = 0;

  void add(double value) {
    sum += value;
    least = std::min(least, value != 0 ? value : kInfinity);
    count += value != 0 ? 1 : 0;
  }
};

std::vector<RowTotal> row_totals(const Features& features, const Workers& workers);

}  // namespace midline
