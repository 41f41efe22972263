#pragma once

#include <span>
#include <vector>

#include "geometry/segment_index.hpp"

namespace midline {

/// The distance to `to` from each of `count` evenly spaced points of `from`.
std::vector<double> distances_along(const Path& from, const SegmentIndex& to,
                                    std::size_t count = 200);

/// The mean distance between two curves, in the worse direction.
double mean_separation(const SegmentIndex& a, const SegmentIndex& b);

/// From 0 for unrelated orders to 1 for the same order in either direction: Spearman's correlation,
/// and on a loop its like for ranks that wrap round, in the best phase.
double order_agreement(std::span<const double> a, std::span<const double> b, bool closed);

}  // namespace midline
