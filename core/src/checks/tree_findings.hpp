#pragma once

#include <span>
#include <vector>

#include "checks/tree_stability.hpp"
#include "midline/lineages.hpp"
#include "search/clusters/arrangement.hpp"

namespace midline {

/// The findings about clusters and how they were joined. `result` has its tree, rows and rivals.
/// `misplaced` are the groups that the curves do not meet where they should.
std::vector<Finding> tree_findings(const Lineages& result, const Clusters& clusters,
                                   const Arrangement& arrangement, const Stability& stability,
                                   std::span<const std::size_t> misplaced,
                                   const LineageOptions& options);

}  // namespace midline
