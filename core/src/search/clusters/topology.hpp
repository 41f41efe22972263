#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace midline {

/// Clusters in order from a root.
using ClusterPath = std::vector<std::size_t>;

/// Rooted trees over clusters.
struct Topology {
  std::vector<std::size_t> roots;
  /// A root is its own, and so is a cluster that is in no tree.
  std::vector<std::size_t> parent;

  [[nodiscard]] bool holds(std::size_t cluster) const {
    return parent[cluster] != cluster || std::ranges::count(roots, cluster) > 0;
  }
  [[nodiscard]] ClusterPath route_to(std::size_t cluster) const;
  /// The route to each leaf: those with more clusters first, then by leaf.
  [[nodiscard]] std::vector<ClusterPath> routes() const;
};

/// What the trees must obey.
struct Terminals {
  std::vector<std::size_t> roots;
  /// Clusters that may have no children.
  std::vector<std::size_t> ends{};
  /// Whether the ends are the tips that the rows were found to have, so that no other is wanted.
  bool found = false;

  [[nodiscard]] bool is_root(std::size_t cluster) const {
    return std::ranges::count(roots, cluster) > 0;
  }
  [[nodiscard]] bool is_end(std::size_t cluster) const {
    return std::ranges::count(ends, cluster) > 0 && !is_root(cluster);
  }
};

}  // namespace midline
