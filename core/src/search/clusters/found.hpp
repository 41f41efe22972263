#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "search/problem.hpp"

namespace midline {

/// Slices across the rows' branches, numbered from the root outwards, one branch at a time.
struct FoundClusters {
  std::size_t count;
  /// One for each row, or -1 if it has no values.
  std::vector<std::int32_t> labels;
  /// The last slice of each branch that has no other beyond it.
  std::vector<std::size_t> tips;
};

/// The first slice holds the middle one of `problem.roots`.
FoundClusters find_clusters(const Problem& problem, const Rows& rows);

}  // namespace midline
