#pragma once

#include <cstddef>
#include <vector>

#include "solve/estimate.hpp"

namespace midline {

/// Each lineage is to begin in its root, meet its groups in order and end in its leaf, when the
/// rows are projected with no regard to their groups. These are the groups at which a tree fails
/// to.
std::vector<std::size_t> misplaced_groups(const Estimate& tree, const Setting& setting);

/// Whether one count of misplaced groups is no worse than another. Where groups overlap so much
/// that none of the trees can order them, the counts differ by chance.
inline bool as_orderly(std::size_t misplaced, std::size_t other) {
  return 2 * misplaced <= 3 * other;
}

}  // namespace midline
