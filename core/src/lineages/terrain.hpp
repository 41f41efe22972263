#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "data/groups.hpp"
#include "search/clusters/topology.hpp"
#include "midline/matrix.hpp"

namespace midline {

/// The rows that may shape one lineage: those of its clusters, in order.
struct Candidates {
  Matrix points;
  std::vector<double> weights;
  /// Each row's number among the rows of all groups.
  std::vector<std::size_t> row;
  /// Where each cluster's rows begin, and then where the last one's end.
  std::vector<std::size_t> begin;
};

/// All that stays fixed while the lineages are fitted.
struct Terrain {
  /// The routes must be those of a tree with an edge.
  Terrain(std::span<const Group> groups, std::vector<ClusterPath> from_root);

  /// Where on their routes two lineages have their last cluster in common.
  [[nodiscard]] std::size_t parting(std::size_t a, std::size_t b) const;

  std::vector<ClusterPath> routes;
  Matrix centres;
  std::vector<Candidates> lineages;
  std::size_t rows = 0;
};

}  // namespace midline
