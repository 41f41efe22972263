#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <vector>

#include "midline/trends.hpp"
#include "support/numeric.hpp"
#include "trends/reading.hpp"

namespace midline {
namespace {

/// Scaling each feature moves its zeros to its least value, so how many a row has above that
/// remains. Empty unless many values are such zeros.
std::vector<double> detected_in(const Features& features, const Workers& workers) {
  const auto [rows, cols] = shape_of(features);
  std::vector<std::size_t> all(std::max(rows, cols));
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::atomic<std::uint32_t>> lacking(rows);
  const auto count = [&, rows = rows](std::size_t, Column column, Room&) {
    if (column.size() < rows) return;
    const double least = std::ranges::min(column, {}, &Entry::value).value;
    for (const auto [row, value] : column) {
      if (value == least) lacking[row].fetch_add(1, std::memory_order_relaxed);
    }
  };
  for_each_column(features, std::span(all).first(rows), std::span(all).first(cols), workers, count);
  std::vector<double> detected(rows);
  for (std::size_t i = 0; i < rows; ++i) detected[i] = real(cols - lacking[i]);
  const bool tied = sum(detected) < real(cols) * (0.9 * real(rows) - 1);
  return tied ? detected : std::vector<double>();
}

}  // namespace

// Normalising makes the totals equal, but leaves its mark on a row's least value: that is a count
// of 1, scaled. Where that is the same in most rows, the counts were not normalised.
std::vector<double> depth_of(const Features& features, int threads) {
  // The total of fewer features follows the biology of single ones.
  constexpr std::size_t kFewestFeatures = 100;
  const auto [rows, cols] = shape_of(features);
  if (rows == 0 || cols < kFewestFeatures) return {};
  const Workers workers(threads, {});
  const std::vector<RowTotal> totals = row_totals(features, workers);
  if (!std::ranges::all_of(totals, [](const RowTotal& row) { return std::isfinite(row.sum); }))
    return {};

  std::vector<double> least;
  std::vector<double> depth;
  double listed = 0;
  for (const RowTotal& total : totals) {
    if (total.least < 0) return detected_in(features, workers);
    least.push_back(total.least);
    depth.push_back(total.sum);
    listed += real(total.count);
  }
  const bool has_zeros = listed < 0.99 * real(rows) * real(cols);
  const auto whole = [](double total) { return total == std::round(total); };
  if (!has_zeros) return std::ranges::all_of(depth, whole) ? depth : std::vector<double>();

  std::sort(least.begin(), least.end());
  if (least[rows / 2] <= least[rows / 20] * (1 + 1e-6)) return depth;
  for (std::size_t i = 0; i < rows; ++i) depth[i] = 1 / totals[i].least;
  return depth;
}

}  // namespace midline
