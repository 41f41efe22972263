#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/groups.hpp"
#include "graph/neighbours.hpp"
#include "search/problem.hpp"

namespace midline {

/// The places in which a label lies, and rows that stand for them.
struct Places {
  std::size_t count = 1;
  Matrix points{};
  /// The place of each of `points`.
  std::vector<std::size_t> of_points{};
};

/// A cluster is in several places when its rows fall into parts that are each nearer to some other
/// cluster than to one another, as a day's cells do on two branches. Mere clumps are one place.
Places places_of(std::span<const Group> clusters, std::size_t which);

/// For each cluster, its places if it holds the tips of several branches of the rows, which may
/// still be joined at their fork. Each branch that has a fair share of it is then a place.
std::vector<Places> places_on_branches(std::span<const Group> clusters, std::size_t root,
                                       const Workers& workers);

/// The nearest of `points`, which `set` holds, by the values that the row has.
std::size_t nearest_point(PointSet& set, const Matrix& points, Point row);

/// Each row's place, counting through those of all the labels, or -1 if it has no label. The
/// places' points are in the problem's frame. With no labels, every row has the first.
std::vector<std::int32_t> relabel(const Problem& problem, const Rows& rows,
                                  std::span<const std::int32_t> labels,
                                  std::span<const Places> places);

}  // namespace midline
