#include "diagnostics/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "fitting/placement.hpp"

namespace midline {
namespace {

/// Between 0 and 1. Tied values share their mean rank.
std::vector<double> ranks(std::span<const double> values) {
  const std::vector<std::size_t> order = sorted_order(values);
  std::vector<double> result(values.size());
  for (std::size_t first = 0, last = 0; first < order.size(); first = last) {
    while (last < order.size() && values[order[last]] == values[order[first]]) ++last;
    for (std::size_t k = first; k < last; ++k)
      result[order[k]] = real(first + last) / real(2 * order.size());
  }
  return result;
}

}  // namespace

std::vector<double> distances_along(const Path& from, const SegmentIndex& to, std::size_t count) {
  std::vector<double> distances;
  for (const Foot& foot : place_rows(from.evenly_spaced(count), to).feet)
    distances.push_back(std::sqrt(foot.squared_distance));
  return distances;
}

double mean_separation(const SegmentIndex& a, const SegmentIndex& b) {
  const std::vector<double> there = distances_along(a.path(), b);
  return std::max(sum(there), sum(distances_along(b.path(), a))) / real(there.size());
}

double order_agreement(std::span<const double> a, std::span<const double> b, bool closed) {
  std::vector<double> first = ranks(a);
  std::vector<double> second = ranks(b);
  if (!closed) {
    for (double& rank : first) rank -= 0.5;
    for (double& rank : second) rank -= 0.5;
    normalise(first);
    normalise(second);
    return std::min(1.0, std::abs(dot(first, second)));
  }
  double best = 0;
  for (const double direction : {1.0, -1.0}) {
    std::vector<double> apart = first;
    add_scaled(apart, -direction, second);
    const double phase = circular_mean(apart, 1);
    for (double& value : apart) value = std::remainder(value - phase, 1.0);
    best = std::max(best, 1 - 12 * dot(apart, apart) / real(apart.size()));
  }
  return best;
}

}  // namespace midline
