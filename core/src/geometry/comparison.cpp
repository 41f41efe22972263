#include "geometry/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/placement.hpp"

namespace midline {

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

Matrix mouth(const Path& path) {
  const std::size_t count = std::max<std::size_t>(500, path.pieces());
  const Matrix points = path.evenly_spaced(count);
  using Pair = std::array<std::size_t, 2>;
  const auto apart = [&](Pair pair) { return squared_distance(points[pair[0]], points[pair[1]]); };
  Pair best = {0, count - 1};
  for (std::size_t k = 1; k < count / 10; ++k) {
    for (const Pair pair : {Pair{0, count - 1 - k}, Pair{k, count - 1}}) {
      if (apart(pair) < apart(best)) best = pair;
    }
  }
  return select_rows(points, best);
}

Order::Order(std::span<const double> positions, bool closed) : ranks_(positions.size()) {
  const std::vector<std::size_t> order = sorted_order(positions);
  for (std::size_t first = 0, last = 0; first < order.size(); first = last) {
    while (last < order.size() && positions[order[last]] == positions[order[first]]) ++last;
    for (std::size_t k = first; k < last; ++k)
      ranks_[order[k]] = real(first + last) / real(2 * order.size());
  }
  variance_ = dot(ranks_, ranks_) / real(ranks_.size()) - 0.25;
  for (std::size_t i = 0; closed && i < ranks_.size(); ++i) {
    cosines_.push_back(std::cos(2 * std::numbers::pi * ranks_[i]));
    sines_.push_back(std::sin(2 * std::numbers::pi * ranks_[i]));
  }
}

double Order::agreement(const Order& other) const {
  const double n = real(ranks_.size());
  if (cosines_.empty() || other.cosines_.empty()) {
    const double spread = std::sqrt(std::max(0.0, variance_ * other.variance_));
    return spread > 0 ? std::min(1.0, std::abs(dot(ranks_, other.ranks_) / n - 0.25) / spread) : 0;
  }
  const double cc = dot(cosines_, other.cosines_);
  const double ss = dot(sines_, other.sines_);
  const double cs = dot(cosines_, other.sines_);
  const double sc = dot(sines_, other.cosines_);
  return std::min(1.0, std::max(std::hypot(cc + ss, sc - cs), std::hypot(cc - ss, sc + cs)) / n);
}

}  // namespace midline
