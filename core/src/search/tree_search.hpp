#pragma once

#include <span>
#include <vector>

#include "data/groups.hpp"
#include "geometry/skeleton.hpp"
#include "search/problem.hpp"

namespace midline {

/// A candidate tree in the problem's frame.
struct TreeFinalist {
  Shape shape;
  Smoothness smoothness;
  /// It is fitted to the rows drawn in to this share of their distance from their group's centre.
  double spread;
  /// How many groups it misplaced in the search.
  std::size_t misplaced;
};

enum class Anchoring {
  kLoose,  ///< Trees that follow the rows, and trees that are drawn towards the centres.
  kTight,  ///< Trees that follow little but the centres, for where no loose one keeps their order.
};

/// The root's centre, if the lineages must start there.
Pins root_pin(std::span<const Group> groups, const Routes& routes);

/// The trees along these routes that best keep their groups in order, the preferred one first.
/// Every group must be on a route. Empty if the rows are all one point in `space`.
std::vector<TreeFinalist> search_tree(const Problem& problem, std::span<const Group> groups,
                                      const Routes& routes, const Components& space,
                                      Anchoring anchoring);

}  // namespace midline
