#pragma once

#include <cstddef>
#include <vector>

#include "midline/lineages.hpp"
#include "search/clusters/clusters.hpp"
#include "search/clusters/topology.hpp"

namespace midline {

/// How clusters follow each other. They are numbered by their places in `Clusters::groups`.
struct Arrangement {
  Topology tree;
  /// The tree of each resample.
  std::vector<Topology> resampled;
  /// See `edge_support`.
  Matrix support;
  /// Clusters that close a ring, which no tree can, in order round it.
  std::vector<ClusterPath> rings;

  // These use the clusters' own numbers.
  /// In the order in which the paths meet them.
  [[nodiscard]] std::vector<Edge> edges(const Clusters& clusters) const;
  /// The edges that only resamples have, the best supported first.
  [[nodiscard]] std::vector<Edge> rivals(const Clusters& clusters) const;
  /// A few points in each cluster that is in no tree.
  [[nodiscard]] Matrix islands(const Clusters& clusters) const;
};

/// The routes of a tree over `Clusters::groups`, in the clusters' own numbers.
std::vector<ClusterPath> paths_of(const Topology& tree, const Clusters& clusters);

/// Joins the clusters that rows connect with a root in the cheapest trees. Throws InputError if a
/// lineage would have no length.
Arrangement arrange(const Clusters& clusters, const LineageOptions& options,
                    const Workers& workers);

}  // namespace midline
