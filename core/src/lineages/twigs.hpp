#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "lineages/layout.hpp"
#include "lineages/topology.hpp"

namespace midline {

/// A last branch of a tree.
struct Twig {
  std::size_t fork;
  /// From after the fork to the leaf.
  ClusterPath clusters;
  /// From the fork's centre to the leaf's far side.
  double length;
  /// The greatest Layout::clearance between its tip and the rest of the tree. Clusters that lie
  /// side by side in one thick branch make twigs that have little.
  double clearance;
};

/// Cuts off the shortest twig that is `unwanted`, until none is. Returns the clusters that it cut,
/// each of which is then its own parent.
std::vector<std::size_t> prune(Topology& tree, const Layout& layout,
                               const std::function<bool(const Twig&)>& unwanted);

}  // namespace midline
