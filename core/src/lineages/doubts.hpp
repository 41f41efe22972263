#pragma once

#include <string>
#include <vector>

#include "midline/lineages.hpp"

namespace midline {

/// Clusters that did not get the place in the tree that their centres suggest.
struct SetAside {
  /// They are in no path.
  std::vector<std::size_t> scattered;
  /// They were nearly leaves.
  std::vector<std::size_t> absorbed;
};

/// Sentences on those, on edges with little support, and on rows that lie off their lineages. The
/// clusters must be those of `options`.
std::vector<std::string> doubts(const Lineages& result, const LineageOptions& options,
                                const SetAside& aside);

}  // namespace midline
