#include "search/clusters/times.hpp"

#include <algorithm>
#include <cmath>

#include "data/passes.hpp"
#include "support/require.hpp"

namespace midline {
namespace {

/// The root is the rows of the first time, and of the next until they are this share of all.
constexpr double kEarliest = 0.01;

Passes in_order(const LineageOptions& options) {
  return {{{}, options.weights}, options.time, {}, {}};
}

std::vector<double> mean_ranks(const Passes& order, std::span<const std::int32_t> labels,
                               std::size_t clusters) {
  std::vector<Spread> ranks(clusters);
  for (RowList rest = order[0]; !rest.empty();) {
    const RowList tick = order.tick(rest);
    const double rank = 1 - (real(rest.size()) - real(tick.size()) / 2) / real(order.rows());
    for (const std::uint32_t row : tick) {
      if (labels[row] >= 0) ranks[static_cast<std::size_t>(labels[row])].merge({1, rank, 0});
    }
    rest = rest.subspan(tick.size());
  }
  std::vector<double> means(clusters, kNaN);
  for (std::size_t k = 0; k < clusters; ++k) {
    if (ranks[k].weight > 0) means[k] = ranks[k].mean;
  }
  return means;
}

}  // namespace

std::vector<std::size_t> earliest_rows(const LineageOptions& options, std::size_t rows) {
  check_times(options.time, {}, rows);
  const Passes order = in_order(options);
  require(order.size() > 0, "time",
          "needs two distinct values to order the rows by. Leave it out if there are none.");
  std::vector<std::size_t> earliest;
  if (options.clusters.empty()) {
    for (RowList rest = order[0]; real(earliest.size()) <= kEarliest * real(order.rows());) {
      const RowList tick = order.tick(rest);
      earliest.insert(earliest.end(), tick.begin(), tick.end());
      rest = rest.subspan(tick.size());
    }
    return earliest;
  }
  std::vector<double> means = mean_ranks(order, options.clusters, options.labels.size());
  std::ranges::replace_if(
      means, [](double mean) { return std::isnan(mean); }, kInfinity);
  for (const std::uint32_t row : order[0]) {
    if (std::cmp_equal(options.clusters[row], index_of_min(means))) earliest.push_back(row);
  }
  return earliest;
}

std::vector<double> cluster_times(const Clusters& clusters, const LineageOptions& options) {
  if (options.time.empty()) return {};
  return select(mean_ranks(in_order(options), clusters.of_rows(options), clusters.labels.size()),
                clusters.numbers);
}

}  // namespace midline
