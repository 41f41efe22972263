#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "search/clusters/topology.hpp"
#include "search/clusters/tree_costs.hpp"

namespace midline {

/// The cheapest trees that can be found over the clusters in `members`, which include the roots.
Topology cheapest_tree(const TreeCosts& costs, const Terminals& terminals,
                       const std::vector<std::size_t>& members);

/// The cheapest trees under costs that other rows might have given.
std::vector<Topology> resampled_trees(const TreeCosts& costs, const Terminals& terminals,
                                      const std::vector<std::size_t>& members,
                                      std::size_t resamples, std::uint64_t seed,
                                      const Workers& workers);

/// The share of `trees` in which the row's cluster is the parent of the column's. NaN for none.
Matrix edge_support(const std::vector<Topology>& trees, std::size_t clusters);

}  // namespace midline
