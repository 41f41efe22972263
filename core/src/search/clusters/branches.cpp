#include "search/clusters/branches.hpp"

#include <algorithm>
#include <utility>

#include "graph/graph.hpp"

namespace midline {
namespace {

// These were set on seed 1 of the simulated trees, on thick parabolas, and on the real trees and
// time courses of the benchmarks.
constexpr std::size_t kLinks = 10;
/// A branch has this many rows, and this share of them unless it is long.
constexpr double kFewestRows = 12;
constexpr double kLeastShare = 0.02;
/// Lengths, as shares of the greatest depth: the least, a long one, and the least behind the root.
constexpr double kShortest = 0.05;
constexpr double kLong = 0.15;
constexpr double kLongBehind = 0.3;

/// Each row is moved to the mean of its neighbours first. That thins the branches, and so opens
/// the space between them.
Graph thinned_graph(const Matrix& points, const Workers& workers) {
  Matrix thinned = points;
  const Graph near = nearest_neighbours(points, kLinks, workers);
  for (std::size_t i = 0; i < near.size(); ++i) {
    for (const Link& link : near[i]) add_scaled(thinned[i], 1, points[link.to]);
    scale_by(thinned[i], 1 / real(near[i].size() + 1));
  }
  const Graph one_way = nearest_neighbours(thinned, kLinks, workers);
  Graph graph(points.rows());
  for (std::size_t i = 0; i < one_way.size(); ++i) {
    for (const Link& link : one_way[i]) {
      graph[i].push_back(link);
      graph[link.to].push_back({i, link.length});
    }
  }
  connect(graph, thinned);
  return graph;
}

/// A connected part of the rows that are deeper than the sweep.
struct Part {
  /// Its rows since the last fork, and the branches that ended there.
  Branch open;
  double rows = 0;
  double deepest = 0;
};

/// Whether a part that meets a deeper one at `depth` is a branch, and not a bulge of it.
bool stands_alone(const Part& part, double depth, double deepest, double rows) {
  const double length = (part.deepest - depth) / deepest;
  // A root that was named a little short of the end must not make a lineage of the rest.
  if (part.deepest < kLongBehind * deepest && depth < kShortest * deepest) return false;
  return part.rows >= kFewestRows && length > kShortest &&
         (part.rows >= kLeastShare * rows || length > kLong);
}

}  // namespace

Branching find_branches(const Matrix& points, std::size_t root, const Workers& workers) {
  const Graph graph = thinned_graph(points, workers);
  Branching found{shortest_paths(graph, root).distance, {}};
  const std::vector<std::size_t> order = sorted_order(found.depth);
  const double deepest = found.depth[order.back()];
  const auto close = [&](Branch& open) {
    found.branches.push_back(std::exchange(open, {}));
    return found.branches.size() - 1;
  };

  Parts joined(graph.size());
  std::vector<Part> parts(graph.size());
  for (const std::size_t row : std::vector(order.rbegin(), order.rend())) {
    const double depth = found.depth[row];
    parts[row] = {{{row}, {}}, 1, depth};
    for (const Link& link : graph[row]) {
      const std::size_t a = joined.find(row);
      const std::size_t b = joined.find(link.to);
      if (a == b || parts[b].rows == 0) continue;
      Part main = std::move(parts[a]);
      Part side = std::move(parts[b]);
      if (main.deepest < side.deepest) std::swap(main, side);
      const bool both = std::min(main.rows, side.rows) >= kFewestRows;
      if (!side.open.children.empty() ||
          (both && stands_alone(side, depth, deepest, real(graph.size())))) {
        const std::vector<std::size_t> children = {close(main.open), close(side.open)};
        main.open.children = children;
      }
      main.open.rows.insert(main.open.rows.end(), side.open.rows.begin(), side.open.rows.end());
      main.rows += side.rows;
      joined.join(a, b);
      parts[joined.find(a)] = std::move(main);
    }
  }
  close(parts[joined.find(root)].open);
  for (Branch& branch : found.branches) {
    std::sort(branch.rows.begin(), branch.rows.end(), [&](std::size_t a, std::size_t b) {
      return std::pair(found.depth[a], a) < std::pair(found.depth[b], b);
    });
  }
  return found;
}

std::optional<std::size_t> tip_holder(const Branch& branch, const Branching& branching,
                                      const Stacked& rows) {
  constexpr std::size_t kLastRows = 10;
  if (!branch.children.empty()) return std::nullopt;
  std::vector<double> votes(rows.clusters());
  for (const std::size_t row : std::span(branch.rows).last(std::min(kLastRows, branch.rows.size())))
    votes[rows.cluster_of[row]] += branching.depth[row];
  return index_of_max(votes);
}

}  // namespace midline
