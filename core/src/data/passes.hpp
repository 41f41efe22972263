#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/blocks.hpp"
#include "support/workers.hpp"

namespace midline {

using RowList = std::span<const std::uint32_t>;

/// Throws InputError unless there is a usable time, and perhaps a pass, for each row, or neither.
void check_times(std::span<const double> time, std::span<const std::int32_t> passes,
                 std::size_t rows);

/// The rows of each pass that has two distinct times, by rising time. Rows without a time, a pass
/// or any weight are left out.
class Passes {
 public:
  /// `time` must outlive it.
  Passes(const Rows& rows, std::span<const double> time, std::span<const std::int32_t> labels,
         const Workers& workers);

  [[nodiscard]] std::size_t size() const { return lists_.size(); }
  [[nodiscard]] RowList operator[](std::size_t pass) const {
    return RowList(order_).subspan(lists_[pass].first, lists_[pass].count);
  }
  /// In all of them.
  [[nodiscard]] std::size_t rows() const { return rows_; }
  /// The rows at the head of a list that share one time.
  [[nodiscard]] RowList tick(RowList rest) const {
    std::size_t count = 1;
    while (count < rest.size() && time_[rest[count]] == time_[rest[0]]) ++count;
    return rest.first(count);
  }

 private:
  struct List {
    std::size_t first;
    std::size_t count;
  };

  std::span<const double> time_;
  std::vector<std::uint32_t> order_;
  std::vector<List> lists_;
  std::size_t rows_ = 0;
};

/// One row in `frame`. A value that cannot be used is NaN, and so is all of a dropped row.
void read_row(const Rows& rows, const Frame& frame, std::size_t row, std::span<double> out);

/// Up to `count` of the listed rows, evenly spread from the first to the last.
std::vector<std::uint32_t> evenly_among(RowList list, std::size_t count);

Matrix read_rows(const Rows& rows, const Frame& frame, RowList list);

/// The squared distance in the columns that both have.
double squared_distance_where_known(std::span<const double> a, std::span<const double> b);

}  // namespace midline
