#pragma once

#include <span>
#include <vector>

#include "data/passes.hpp"
#include "model/on_globe.hpp"

namespace midline {

/// The positions that a row's time allows it. On a loop they may pass 0 or the length.
struct Stretch {
  double from = -kInfinity;
  double to = kInfinity;
};

/// One for each row, or none without times. Each pass is matched to the curve by the order of its
/// times alone, and a row may lie between the places of the times before and after its own. A pass
/// that cannot be matched, as it runs the other way, is free to lie anywhere.
std::vector<Stretch> allowed_stretches(const Curve& curve, const InSpace& given,
                                       const ProjectOptions& options);

/// Each row's nearest point in its stretch, or on the whole curve if there are no stretches.
Projection project_within(const Curve& curve, const InSpace& given,
                          std::span<const Stretch> stretches);

/// The standard deviation of round noise that leaves rows at this median distance from a curve.
double noise_from(double median_distance, std::size_t columns);

}  // namespace midline
