#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "data/frame.hpp"
#include "midline/curve.hpp"
#include "midline/matrix.hpp"

namespace midline {

/// The caller's rows, and how to read them.
struct Rows {
  MatrixView points;
  /// Empty when every row weighs 1.
  std::span<const double> weights{};
  Missing missing = Missing::kError;
  /// False when they are one chunk among others.
  bool whole = true;

  [[nodiscard]] std::size_t size() const { return points.rows(); }
  [[nodiscard]] double total_weight() const;
  /// These rows, as `Blocks` gives them.
  [[nodiscard]] Matrix select(std::span<const std::size_t> indices) const;
  [[nodiscard]] double weight(std::size_t row) const {
    return weights.empty() ? 1.0 : weights[row];
  }
};

/// The number of rows of weight 0.
inline std::size_t count_absent(std::span<const double> weights) {
  return static_cast<std::size_t>(std::count(weights.begin(), weights.end(), 0.0));
}

void check_columns(std::size_t cols);
/// A mapped file can hold far more rows than there is room for their results, and the system would
/// find that out only by killing the process.
void check_memory(std::size_t rows, double bytes_per_row);
/// Refuses a size past the limits, and weights that are negative, not finite or too few.
void check_rows(const Rows& rows);
/// Refuses a matrix that an option gave, unless it is all finite.
void check_finite(std::span<const double> values, const char* what);

/// Reads a range of rows as doubles, a cache-sized block at a time, and refuses bad values. A row
/// that is dropped for a missing value arrives as all NaN.
class Blocks {
 public:
  /// Rows are brought into `frame`, unless it is null.
  Blocks(const Rows& rows, const Frame* frame, std::size_t begin, std::size_t end,
         std::size_t values = 2048);

  /// Reads the next block, or returns false at the end.
  bool next();

  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] std::size_t first() const { return first_; }
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] bool has_missing() const { return has_missing_; }
  std::span<double> values() { return {values_.data(), count_ * rows_.points.cols()}; }
  std::span<double> row(std::size_t i) {
    return values().subspan(i * rows_.points.cols(), rows_.points.cols());
  }

 private:
  void inspect();

  const Rows& rows_;
  std::size_t capacity_;
  std::size_t first_;
  std::size_t count_ = 0;
  std::size_t end_;
  bool has_missing_ = false;
  std::vector<double> values_;
  // The frame, repeated for each row of a block so that one flat loop applies it.
  std::vector<double> centres_;
  std::vector<double> scales_;
};

}  // namespace midline
