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

/// An outline over so many groups, to which the lineages are yet to be added.
Outline empty_outline(std::size_t groups, const Routes& routes, bool apart);

/// Adds the next lineage, which runs through these vertices of each of its groups in turn. Returns
/// whether it has a length.
bool add_lineage(Outline& outline, const std::vector<Matrix>& stages);

/// Polylines through the centres of the groups. Empty if one of them would have no length.
std::optional<Outline> through_centres(std::span<const Group> groups, const Routes& routes,
                                       bool apart);

/// Polylines that follow the shape of each group, for those that are curved. Empty if one of them
/// would have no length.
std::optional<Outline> through_nodes(std::span<const Group> groups, const Routes& routes,
                                     bool apart, std::uint64_t seed, const Workers& workers);

}  // namespace midline
