#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "geometry/path.hpp"

namespace midline {

/// Bounds on the distance to a path. Each node covers a run of pieces by its chord and its sag, the
/// farthest that the run strays from the chord. The distance to the run is then within the sag of
/// the distance to the chord, on both sides. A tree has no bounds of its own, as rows are
/// projected on its windows.
class SegmentIndex {
 public:
  /// Nodes have this many children, stored side by side so that SIMD lanes take one each.
  static constexpr std::size_t kFan = 8;
  /// Up to this many nodes, scanning all is quicker than another level.
  static constexpr std::size_t kMostRoots = 32;

  struct Level {
    std::size_t nodes = 0;
    /// For each group of kFan nodes, rows of kFan values: the chord's start and its direction in
    /// each column; its squared length; the reciprocal of that; the sag. Then one more
    /// value, the greatest sag. Padding starts at NaN.
    std::vector<double> groups;
  };

  static constexpr std::size_t group_size(std::size_t columns) {
    return (2 * columns + 3) * kFan + 1;
  }

  explicit SegmentIndex(Path path);

  [[nodiscard]] const Path& path() const { return path_; }
  /// From the roots down to the single pieces.
  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }
  /// The part of a piece's Slope that no row affects: the factors of tau to tau^5.
  [[nodiscard]] const std::array<double, 5>& own_slope(std::size_t piece) const {
    return own_slope_[piece];
  }

 private:
  Path path_;
  std::vector<Level> levels_;
  std::vector<std::array<double, 5>> own_slope_;
};

/// The part of a Slope that comes from one column's coefficients alone, added to `slope`.
inline void add_own_slope(const double* c, std::array<double, 5>& slope) {
  slope[0] += c[1] * c[1];
  slope[1] += 3 * c[1] * c[2];
  slope[2] += 2 * c[2] * c[2] + 4 * c[1] * c[3];
  slope[3] += 5 * c[2] * c[3];
  slope[4] += 3 * c[3] * c[3];
}

}  // namespace midline
