#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "data/blocks.hpp"
#include "midline/curve.hpp"
#include "support/workers.hpp"

namespace midline {

/// Converts among three forms of a row. In degrees it is as the user gave it. On the map it is east
/// and north in a stereographic projection about the chart's centre, which keeps angles and is
/// where curves are fitted. In space it is x, y and z on the WGS 84 ellipsoid, where they are
/// measured. Both of those are in metres, and are followed by the other columns.
class Globe {
 public:
  using Vector = std::array<double, 3>;

  /// Throws InputError unless the chart suits rows with this many columns.
  Globe(const Chart& chart, std::size_t columns);

  /// These throw InputError for degrees that are out of range.
  [[nodiscard]] Matrix on_map(const Rows& rows, const Workers& workers = {}) const;
  [[nodiscard]] Matrix in_space(const Rows& rows, const Workers& workers = {}) const;

  [[nodiscard]] std::vector<double> map_to_space(std::span<const double> point) const;
  void space_to_degrees(std::span<const double> point, std::span<double> out) const;
  /// A direction in space at a point, as metres east and north in the columns of the degrees.
  void direction_on_ground(std::span<const double> point, std::span<const double> direction,
                           std::span<double> out) const;

  /// Straight up from a point in space.
  static Vector up(std::span<const double> point);

 private:
  template <typename Place>
  [[nodiscard]] Matrix converted(const Rows& rows, std::size_t leading, const Workers& workers,
                                 const Place& place) const;

  LonLat columns_;
  std::vector<std::size_t> others_;
  /// At the chart's centre.
  Vector up_;
  Vector east_;
  Vector north_;
};

/// The rows from which a chart is chosen.
std::vector<std::size_t> rows_for_chart(std::size_t rows);

/// A centre from which the rows are as little distorted as may be. It is in whole degrees, so that
/// it seldom depends on which rows are given.
Chart choose_chart(const Matrix& rows, LonLat columns);

inline Globe::Vector cross(std::span<const double> a, std::span<const double> b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

}  // namespace midline
