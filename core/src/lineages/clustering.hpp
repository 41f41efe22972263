#pragma once

#include <cstdint>
#include <vector>

#include "data/components.hpp"
#include "lineages/topology.hpp"
#include "search/problem.hpp"

namespace midline {

/// Clusters that follow the rows' branches, numbered from the root outwards, one branch at a time.
struct FoundClusters {
  /// One for each row, or -1 if it has no values.
  std::vector<std::int32_t> labels;
  Topology tree;
};

/// The root is the cluster that holds most of `problem.roots`.
FoundClusters find_clusters(const Problem& problem, const Rows& rows);

}  // namespace midline
