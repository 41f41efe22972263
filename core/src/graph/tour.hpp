#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "midline/matrix.hpp"

namespace midline {

/// A cheap loop through all the stops, from the symmetric cost of each link. For an open route, the
/// last stop is where the loop is cut, and is left out.
std::vector<std::size_t> cheapest_route(const Matrix& cost, bool closed);

/// `points` in the order of a short path through them all, or of a short loop. An open path ends
/// at the last `fixed` points, of which there are at most two. Steps cost their squared length, so
/// that one long jump is worse than several short ones.
Matrix short_tour(const Matrix& points, bool closed, std::size_t fixed = 0);

}  // namespace midline
