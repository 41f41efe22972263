#include "search/replicates.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "graph/kmeans.hpp"

namespace midline {
namespace {

/// Fewer clumps than this are more likely stages, and the rows within one may still have an order.
constexpr std::size_t kFewestClumps = 10;
/// A row's clump ends where its next neighbour is this many times farther away than the last.
constexpr double kLeastJump = 1.5;
/// A clump is tight when its rows lie within this share of the usual distance between clumps. Of
/// replicates, 60% to all of the rows do (benchmarks/kinds.py), and of the pieces into which chance
/// breaks a thin thread, under half. Among fewer rows than six to a clump, chance can do more.
constexpr double kTight = 0.35;
constexpr double kLeastShareInClumps = 0.6;

std::vector<std::size_t> clump_labels(const Graph& neighbours) {
  Parts parts(neighbours.size());
  for (std::size_t i = 0; i < neighbours.size(); ++i) {
    const std::vector<Link>& links = neighbours[i];
    std::size_t near = links.size();
    double jump = kLeastJump;
    for (std::size_t k = 1; k < links.size(); ++k) {
      if (links[k].length <= jump * links[k - 1].length) continue;
      jump = links[k].length / links[k - 1].length;
      near = k;
    }
    for (std::size_t k = 0; k < near; ++k) parts.join(i, links[k].to);
  }
  return parts.labels();
}

}  // namespace

std::optional<Sample> merged_replicates(const Sample& sample, const Graph& neighbours) {
  if (neighbours.empty()) return std::nullopt;
  const std::vector<std::size_t> labels = clump_labels(neighbours);
  const std::size_t clumps = std::ranges::max(labels) + 1;
  if (clumps < kFewestClumps || sample.size() < 6 * kFewestClumps) return std::nullopt;
  Sample merged{group_means(sample.points, sample.weights, labels, clumps),
                std::vector<double>(clumps), std::vector<double>(clumps, 1.0),
                std::vector<std::size_t>(clumps)};
  std::vector<double> apart;
  for (const std::vector<Link>& links : nearest_neighbours(merged.points, 1, {}))
    apart.push_back(links[0].length);
  const double radius = kTight * quantile(apart, 0.5);

  std::size_t near = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    merged.weights[labels[i]] += sample.weights[i];
    merged.source[labels[i]] = sample.source[i];
    if (squared_distance(sample.points[i], merged.points[labels[i]]) < square(radius)) ++near;
  }
  if (real(near) < kLeastShareInClumps * real(sample.size())) return std::nullopt;
  return merged;
}

}  // namespace midline
