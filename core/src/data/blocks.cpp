#include "data/blocks.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string>

#include "midline/error.hpp"
#include "midline/limits.hpp"
#include "midline/machine.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

bool usable(double value) { return std::abs(value) <= limits::kMagnitude; }

bool all_usable(std::span<const double> values) {
  // Magnitudes rise with their bits, and NaN lies above them all. As integers, this vectorises.
  constexpr auto kLimit = std::bit_cast<std::uint64_t>(limits::kMagnitude);
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63U;
  std::uint64_t past = 0;
  for (const double value : values) past |= kLimit - (std::bit_cast<std::uint64_t>(value) & ~kSign);
  return (past & kSign) == 0;
}

std::size_t count_incomplete(const Rows& rows) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::size_t j = 0;
    while (j < rows.points.cols() && !std::isnan(rows.points(i, j))) ++j;
    if (j < rows.points.cols()) ++count;
  }
  return count;
}

[[noreturn]] void refuse(const Rows& rows, std::size_t row, std::size_t column) {
  const double value = rows.points(row, column);
  if (std::isnan(value)) {
    throw InputError(Fault{"missing_value", "",
                           "the value is missing; values are missing in " +
                               std::string(rows.whole ? "" : "at least ") +
                               counted(count_incomplete(rows), "row") + ".",
                           R"(Fill them in, or set missing to "drop" or "partial".)"},
                     row, column);
  }
  if (std::isinf(value))
    throw InputError("the value is infinite. Correct it, or remove the row.", row, column);
  throw InputError("the magnitude of " + brief(value) + " is past the limit of " +
                       brief(limits::kMagnitude) + ". Rescale the data.",
                   row, column);
}

}  // namespace

double Rows::total_weight() const { return weights.empty() ? real(size()) : sum(weights); }

Matrix Rows::select(std::span<const std::size_t> indices) const {
  Matrix found(0, points.cols());
  for (const std::size_t index : indices) {
    Blocks block(*this, nullptr, index, index + 1);
    block.next();
    found.append(block.row(0));
  }
  return found;
}

void check_columns(std::size_t cols) {
  if (cols == 0) throw InputError("the points have no columns.");
  if (cols > limits::kColumns) {
    throw InputError(counted(cols, "column") + " are past the limit of " +
                     std::to_string(limits::kColumns) + ". Is each point a row?");
  }
}

void check_memory(std::size_t rows, double bytes_per_row) {
  static const double memory = available_resources().memory;
  if (bytes_per_row * real(rows) > memory) {
    throw InputError("the results for " + counted(rows, "row") + " need more than the " +
                     brief(memory / 1e9) +
                     " GB of memory available. Take the rows in chunks, as Dask does.");
  }
}

void check_rows(const Rows& rows) {
  check_columns(rows.points.cols());
  if (rows.size() > limits::kRows) {
    throw InputError(counted(rows.size(), "row") + " are past the limit of " +
                     std::to_string(limits::kRows) + ".");
  }
  check_memory(rows.size(), 25);
  if (!rows.weights.empty() && rows.weights.size() != rows.size()) {
    throw InputError("there are " + counted(rows.weights.size(), "weight") + " for " +
                     counted(rows.size(), "row") + ".");
  }
  for (std::size_t i = 0; i < rows.weights.size(); ++i) {
    if (rows.weights[i] >= 0 && usable(rows.weights[i])) continue;
    throw InputError("the weight is " + brief(rows.weights[i]) +
                         ". Weights must be between 0 and " + brief(limits::kMagnitude) + ".",
                     i);
  }
}

void check_finite(std::span<const double> values, const char* what) {
  if (all_usable(values)) return;
  throw InputError(std::string(what) + " must hold finite numbers of magnitude at most " +
                   brief(limits::kMagnitude) + ".");
}

Blocks::Blocks(const Rows& rows, const Frame* frame, std::size_t begin, std::size_t end,
               std::size_t values)
    : rows_(rows),
      capacity_(std::clamp<std::size_t>(values / rows.points.cols() / 16 * 16, 16, 256)),
      first_(begin),
      end_(end),
      values_(std::min(capacity_, end - begin) * rows.points.cols()) {
  if (frame == nullptr) return;
  const bool scaled =
      std::any_of(frame->scale.begin(), frame->scale.end(), [](double s) { return s != 1; });
  for (std::size_t i = 0; i < std::min(capacity_, end - begin); ++i) {
    centres_.insert(centres_.end(), frame->centre.begin(), frame->centre.end());
    if (scaled) scales_.insert(scales_.end(), frame->scale.begin(), frame->scale.end());
  }
}

bool Blocks::next() {
  first_ += count_;
  count_ = std::min(capacity_, end_ - first_);
  if (count_ == 0) return false;
  const auto block = values();
  rows_.points.read(first_, block);
  has_missing_ = !all_usable(block);
  if (has_missing_) inspect();
  if (!centres_.empty()) add_scaled(block, -1, centres_);
  if (!scales_.empty()) {
    for (std::size_t k = 0; k < block.size(); ++k) block[k] /= scales_[k];
  }
  return true;
}

void Blocks::inspect() {
  for (std::size_t i = 0; i < count_; ++i) {
    const auto x = row(i);
    bool incomplete = false;
    for (std::size_t j = 0; j < x.size(); ++j) {
      if (usable(x[j])) continue;
      if (!std::isnan(x[j]) || rows_.missing == Missing::kError) refuse(rows_, first_ + i, j);
      incomplete = true;
    }
    if (incomplete && rows_.missing == Missing::kDrop) std::fill(x.begin(), x.end(), kNaN);
  }
}

}  // namespace midline
