#pragma once

#include <span>

#include "lineages/groups.hpp"
#include "lineages/layout.hpp"
#include "lineages/topology.hpp"

namespace midline {

/// The clusters of the shortest last branch that the rows do not bear out, or none. A branch is
/// real when there is empty space between its tip and its nearest neighbour at the fork.
Route spurious_twig(const Layout& layout, std::span<const Group> clusters, const Topology& tree);

}  // namespace midline
