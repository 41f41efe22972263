#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace midline {

/// A value of one feature. `row` counts the placed rows.
struct Entry {
  std::uint32_t row;
  double value;
};

/// A feature's values that are not zero, by rising row.
using Column = std::span<Entry>;

/// How many entries ahead to ask for memory that will be needed.
inline constexpr std::size_t kLookAhead = 16;

/// Calls `use` with each entry's value and its row's record. A sparse column skips through the
/// records too unevenly for the processor to fetch them in time by itself.
template <typename Record, typename Use>
void with_rows(Column column, const std::vector<Record>& records, const Use& use) {
  for (std::size_t k = 0; k < column.size(); ++k) {
    __builtin_prefetch(&records[column[std::min(k + 2 * kLookAhead, column.size() - 1)].row]);
    use(column[k].value, records[column[k].row]);
  }
}

/// given value = origin + unit * rescaled value. The unit is 0 for a constant feature.
struct Rescaling {
  double origin = 0;
  double unit = 0;
};

/// Brings the values of a feature with this many rows into [-1, 1], leaving zeros at zero. Only a
/// feature without zeros can have an offset that dwarfs its spread, so only that is shifted.
inline Rescaling rescale(Column column, std::size_t rows) {
  Rescaling result;
  if (column.size() == rows) result.origin = column.front().value;
  for (const Entry& entry : column)
    result.unit = std::max(result.unit, std::abs(entry.value - result.origin));
  if (result.unit == 0) return result;
  for (Entry& entry : column) entry.value = (entry.value - result.origin) / result.unit;
  return result;
}

}  // namespace midline
