#pragma once

#include <span>
#include <vector>

#include "data/groups.hpp"
#include "geometry/skeleton.hpp"
#include "search/problem.hpp"
#include "solve/estimate.hpp"
#include "solve/outline.hpp"

namespace midline {

/// A curve turns to run along the longest axis of a thick cluster, which need not be the way to the
/// next. So an anchored tree is fitted to rows drawn this far in towards their centres. From 0.35
/// to 0.5, the lineages of guo order at 0.93 or more, against 0.90 on the rows as they are.
inline constexpr double kLooseSpread = 0.5;
/// The overlapping stages of moignard15 keep their order only with this.
inline constexpr double kTightSpread = 0.15;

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

/// The first rows of each group, which are a fair sample of it.
std::vector<Group> thinned(std::span<const Group> groups);

/// A start after a few steps, smoothed as its longest lineage would be by `df`.
Estimate grown(const Outline& start, double df, const Setting& setting);

/// The root's centre, if the lineages must start there.
Pins root_pin(std::span<const Group> groups, const Routes& routes);

/// The trees along these routes that best keep their groups in order, the preferred one first.
/// Every group must be on a route. Empty if the rows are all one point in `space`.
std::vector<TreeFinalist> search_tree(const Problem& problem, std::span<const Group> groups,
                                      const Routes& routes, const Components& space,
                                      Anchoring anchoring);

}  // namespace midline
