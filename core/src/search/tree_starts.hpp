#pragma once

#include <optional>
#include <span>
#include <vector>

#include "data/groups.hpp"
#include "solve/outline.hpp"

namespace midline {

/// Whether the lineages leave the root in opposite directions, and so must start at its centre.
/// Otherwise they start together, at its far side.
bool leave_apart(std::span<const Group> groups, const Routes& routes);

/// Polylines through the centres of the groups. Empty if one of them would have no length.
std::optional<Outline> through_centres(std::span<const Group> groups, const Routes& routes,
                                       bool apart);

/// Polylines that follow the shape of each group, for those that are curved. Empty if one of them
/// would have no length.
std::optional<Outline> through_nodes(std::span<const Group> groups, const Routes& routes,
                                     bool apart, std::uint64_t seed, const Workers& workers);

}  // namespace midline
