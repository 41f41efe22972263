#pragma once

#include <vector>

#include "midline/lineages.hpp"
#include "search/clusters/arrangement.hpp"

namespace midline {

/// The findings about clusters and how they were joined. `result` has its tree, rows and rivals.
std::vector<Finding> tree_findings(const Lineages& result, const Clusters& clusters,
                                   const Arrangement& arrangement, const LineageOptions& options);

}  // namespace midline
