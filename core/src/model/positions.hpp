#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "geometry/path.hpp"

namespace midline {

/// The density of the inliers' positions at each row, with the row's own weight left out. It comes
/// from a window that is at least `reach` rows and one noise width to each side, so it follows a
/// tight blob and a sparse tail alike. The rows are in order, and an outlier has weight 0.
std::vector<double> position_density(std::span<const double> positions,
                                     std::span<const double> weights,
                                     std::span<const double> widths, const Path& path,
                                     std::size_t reach);

/// The steps from each of these rising positions to the next. On a loop, whose `length` is then
/// given, there is one more, back to the first.
std::vector<double> steps_between(std::span<const double> positions, double length = 0);

/// The longest empty stretch that chance would leave among `count` rows this far apart on average.
inline double chance_gap(double spacing, std::size_t count) {
  return spacing * (std::log(static_cast<double>(count)) + 2);
}

/// The density gives an empty stretch no weight, so a curve could cross one at almost no cost: to
/// reach a few outliers, or to close the mouth of a ring. This is what the steps between inliers
/// cost, summed over the rows, for how far each exceeds those beside it.
double charge_for_gaps(std::span<const double> positions, std::span<const double> weights,
                       std::span<const double> noise, const Path& path);

}  // namespace midline
