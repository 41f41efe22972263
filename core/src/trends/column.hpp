#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace midline {

inline constexpr std::uint32_t kLeftOut = std::numeric_limits<std::uint32_t>::max();

/// A value of one feature.
struct Entry {
  std::uint32_t row;
  double value;
};

/// A feature's values that are not zero, by rising row.
using Column = std::span<Entry>;

/// Spare memory that outlasts one column.
using Room = std::vector<Entry>;

/// How many entries ahead to ask for memory that will be needed.
inline constexpr std::size_t kLookAhead = 16;

/// A feature in some of the rows, which its entries count. Its values lie within [-1, 1]:
/// given value = origin + unit * value. The unit is 0 if it is constant there.
struct Rescaled {
  Column column;
  double origin = 0;
  double unit = 0;
};

/// Takes some rows out of columns.
class RowPicker {
 public:
  /// `kept` rises, and counts among all `rows`.
  RowPicker(std::span<const std::size_t> kept, std::size_t rows)
      : count_(kept.size()), places_(rows, kLeftOut) {
    for (std::uint32_t i = 0; i < kept.size(); ++i) places_[kept[i]] = i;
  }

  /// The result lies in `room`. Zeros stay zero: only a feature without any can have an offset that
  /// dwarfs its spread, so only that is shifted.
  Rescaled pick(Column column, Room& room) const {
    if (room.size() < column.size()) room.resize(column.size());
    std::size_t kept = 0;
    for (const Entry& entry : column) {
      const std::uint32_t row = places_[entry.row];
      room[kept] = {row, entry.value};
      kept += row != kLeftOut ? 1 : 0;
    }
    const Column own = Column(room).first(kept);
    const double origin = kept == count_ ? own.front().value : 0;
    double unit = 0;
    for (const Entry& entry : own) unit = std::max(unit, std::abs(entry.value - origin));
    if (unit < std::numeric_limits<double>::min()) return {own, origin, 0};
    const double factor = 1 / unit;
    for (Entry& entry : own) entry.value = (entry.value - origin) * factor;
    return {own, origin, unit};
  }

 private:
  std::size_t count_;
  std::vector<std::uint32_t> places_;
};

}  // namespace midline
