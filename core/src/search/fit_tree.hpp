#pragma once

#include <span>
#include <vector>

#include "data/groups.hpp"
#include "geometry/skeleton.hpp"
#include "midline/curve.hpp"
#include "search/problem.hpp"

namespace midline {

struct FittedTree {
  /// These two have an entry for each route.
  std::vector<Curve> curves;
  std::vector<double> df;
  /// See TreeData.
  double blur = 0;
  Stop stop = Stop::kConverged;
  /// The groups that overlap others so much that no tree begins, ends or meets them where it
  /// should.
  std::vector<std::size_t> misplaced{};
  /// Q at the start of the final descent, then after each iteration.
  std::vector<double> trace{};

  [[nodiscard]] bool converged() const { return stop == Stop::kConverged; }
};

/// A curve for each of the routes, which share a root and index into `groups`. Groups on no route
/// play no part. The groups are in the problem's frame, and the search works in `space`.
FittedTree fit_tree(const Problem& problem, std::span<const Group> groups, const Routes& routes,
                    const Components& space);

/// The same for routes from any number of roots, each of which gets a tree. There is no trace.
FittedTree fit_trees(const Problem& problem, std::span<const Group> groups, const Routes& routes,
                     const Components& space);

}  // namespace midline
