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
  static constexpr std::size_t kMostRoots = 62;
  /// From so many columns on, a copy of the coefficients lies power by power.
  static constexpr std::size_t kWide = 16;

  static constexpr std::size_t kCornerTile = 6;

  struct Chord {
    /// Of its start with itself and with its direction, and of that with itself.
    double start_squares;
    double start_along;
    double squares;
    double reciprocal;
    double sag;
  };

  /// The top level. Its chords join corners, which are measured from the first of them.
  struct Roots {
    std::vector<double> origin;
    /// For each tile of corners and each column, a value for each corner.
    std::vector<double> corners;
    std::vector<Chord> chords;
    double most_squares = 0;
    double most_sag = 0;
  };

  static constexpr std::size_t group_size(std::size_t columns) {
    return (2 * columns + 3) * kFan + 1;
  }

  explicit SegmentIndex(Path path);

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] const Roots& roots() const { return roots_; }
  /// Any levels below those, down to the single pieces. Each has, for each group of kFan nodes,
  /// rows of kFan values: the chord's start and its direction in each column; its squared length;
  /// the reciprocal of that; the sag. Then one more value, the greatest sag. Padding starts at NaN.
  [[nodiscard]] const std::vector<std::vector<double>>& levels() const { return levels_; }
  /// The part of a piece's Slope that no row affects: the factors of tau to tau^5.
  [[nodiscard]] const std::array<double, 5>& own_slope(std::size_t piece) const {
    return own_slope_[piece];
  }

  /// Of a wide path: a piece's constant terms for all columns, then its linear ones, and so on.
  [[nodiscard]] const double* by_power(std::size_t piece) const {
    return by_power_[4 * piece].data();
  }

 private:
  Path path_;
  Roots roots_;
  Matrix by_power_;
  std::vector<std::vector<double>> levels_;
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
