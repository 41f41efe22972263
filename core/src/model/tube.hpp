#pragma once

#include <array>
#include <vector>

#include "geometry/path.hpp"
#include "geometry/placement.hpp"
#include "model/curve_geometry.hpp"

namespace midline {

/// How far from a curve its own rows lie. Each stretch is judged by its own rows, so a thick part
/// of the cloud is not an outlier beside a thin part, nor a sparse tail beside a tight blob.
struct Tube {
  /// The distance past which a row is an outlier, at even steps from the start to the end.
  std::vector<double> cutoff;
  /// The longest empty stretch across which each end may grow.
  std::array<double, 2> gap;

  /// The tube of the squared loss, which holds every row.
  static Tube boundless() { return {{kInfinity}, {kInfinity, kInfinity}}; }

  [[nodiscard]] double at(const Path& path, Place place) const {
    return interpolate(cutoff, path.rough_position(place) / path.length());
  }
  [[nodiscard]] std::vector<double> at(const Path& path, const Placement& placed) const;
};

Tube measure_tube(const Path& path, const Placement& placed);

/// Raises the cutoffs so that no whole group is an outlier, however small it is or far the curve
/// has left it. `groups` is as for place_rows.
void hold_groups(const Placement& placed, std::span<const std::size_t> groups,
                 std::span<double> cutoffs);

}  // namespace midline
