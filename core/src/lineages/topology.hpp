#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/groups.hpp"
#include "lineages/layout.hpp"
#include "support/workers.hpp"

namespace midline {

/// Clusters in order from the root.
using ClusterPath = std::vector<std::size_t>;

/// A rooted tree over clusters.
struct Topology {
  std::size_t root = 0;
  /// The root is its own, and so is a cluster that is not in the tree.
  std::vector<std::size_t> parent;

  [[nodiscard]] ClusterPath route_to(std::size_t cluster) const;
  [[nodiscard]] std::vector<std::size_t> children(std::size_t cluster) const;
  /// The route to each leaf: those with more clusters first, then by leaf.
  [[nodiscard]] std::vector<ClusterPath> routes() const;
};

/// What the tree must obey.
struct Terminals {
  std::size_t root = 0;
  /// Clusters that may have no children. The root is not among them.
  std::vector<std::size_t> ends{};

  [[nodiscard]] bool is_end(std::size_t cluster) const {
    return std::ranges::count(ends, cluster) > 0;
  }
};

/// The tree of shortest links, but for branches that start together.
Topology link(const Layout& layout, const Terminals& terminals);

/// The same, with clusters that merely lie beside a branch taken into it.
Topology join(const Layout& layout, const Terminals& terminals);

/// The share of resamples in which the row's cluster is the parent of the column's.
Matrix edge_support(std::span<const Group> clusters, const Terminals& terminals,
                    std::size_t resamples, std::uint64_t seed, const Workers& workers);

}  // namespace midline
