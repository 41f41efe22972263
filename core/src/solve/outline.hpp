#pragma once

#include <vector>

#include "geometry/skeleton.hpp"
#include "geometry/spline.hpp"

namespace midline {

/// A tree as one path for each lineage. Its landmarks are positions on those paths, and may lie
/// beyond their ends.
struct Outline {
  Routes routes;
  std::vector<Path> paths{};
  /// Whether the lineages that part at the root share nothing, as they leave it in opposite
  /// directions.
  bool apart = false;
  double start = 0;
  /// For each lineage.
  std::vector<double> ends{};
  /// For each group: where the middle of its rows lies, and where the lineages part that have it as
  /// their last in common.
  std::vector<double> middles{};
  std::vector<double> forks{};

  [[nodiscard]] double longest() const;
};

/// Just after a fork, the bandwidth is this share of the usual one. Set on benchmarks/trees.py.
inline constexpr double kBandwidthAtForks = 0.5;

/// The branching spline of nearly even speed, on spans that resolve this `bandwidth` as far as so
/// many `rows` could. All spans are as long, so each lineage runs on a little past
/// its end.
Spline laid(const Outline& outline, double bandwidth, std::size_t rows);

/// The last stage that two routes from one root have in common.
std::size_t parting(const std::vector<std::size_t>& one, const std::vector<std::size_t>& other);

}  // namespace midline
