#pragma once

#include <span>

#include "geometry/placement.hpp"

namespace midline {

/// A row has no weight on a lineage that is this many standard deviations farther than its nearest.
inline constexpr double kMostDeviations = 3;

/// The standard deviation of the rows on a tree towards another lineage, as a share of their
/// cutoffs. Noise in the other directions confuses no two lineages.
double measure_blur(const Path& tree, const Placement& placed, std::span<const double> cutoffs);

}  // namespace midline
