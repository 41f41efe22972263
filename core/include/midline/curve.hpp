#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "midline/matrix.hpp"

namespace midline {

/// What to do with a row that has a NaN coordinate.
enum class Missing {
  kError,    ///< Refuse, naming the first such value and the number of such rows.
  kDrop,     ///< Leave it out. Its position and distance are NaN.
  kPartial,  ///< Use the coordinates that it has. A row that has none is dropped.
};

struct ProjectOptions {
  Missing missing = Missing::kError;
  /// 0 uses every core that the process may run on. The result does not depend on it.
  int threads = 0;
  /// Called often, on the calling thread. Throw from it to cancel.
  std::function<void()> poll;
  /// As in FitOptions. A row with a time goes to the nearest point of the stretch that it allows.
  /// Only the order of these times counts, so they need not be on the scale of the fit's.
  std::span<const double> time{};
  std::span<const std::int32_t> passes{};
};

/// Where rows lie relative to a curve. `curve.at(position)` gives the nearest points themselves.
struct Projection {
  /// Arc length of the nearest point, in [0, length]. A tie goes to the smaller position.
  std::vector<double> position;
  std::vector<double> distance;
  /// 1 where the distance exceeds the curve's cutoff at that position.
  std::vector<std::uint8_t> outlier;
  /// The distance, positive to the left of the curve. On the globe it is that over the ground. It
  /// is empty unless there are two columns, or a chart.
  std::vector<double> offset{};
};

/// The columns that hold degrees east and north.
struct LonLat {
  std::size_t longitude = 0;
  std::size_t latitude = 1;

  bool operator==(const LonLat&) const = default;
};

/// The map on which a curve on the globe is kept: a stereographic projection about this centre, in
/// degrees. Its columns are metres east, metres north, and then the data's other columns.
struct Chart {
  LonLat columns;
  double longitude;
  double latitude;

  bool operator==(const Chart&) const = default;
};

/// Everything that defines a curve: what a saved file holds.
struct CurveData {
  /// 3 for a spline, 1 for a polyline.
  int degree = 3;
  bool closed = false;
  /// Bezier control points, `degree` for each piece and one more, as (x - centre) / scale.
  /// A closed curve repeats its first point last.
  Matrix points;
  /// One value for each column. The scale is 1 unless the fit was standardised.
  std::vector<double> centre;
  std::vector<double> scale;
  /// The distance past which a row is an outlier, at evenly spaced positions from the start to the
  /// end. Empty when the curve was not fitted: no row is then an outlier.
  std::vector<double> cutoff;
  /// If there is one, all the above are on its map.
  std::optional<Chart> chart{};
};

/// An immutable curve, cheap to copy and safe to share between threads. Points are in the data's
/// units. Positions, distances and curvature are in units of `data().scale`, or with a chart in
/// metres on the WGS 84 ellipsoid.
class Curve {
 public:
  /// Throws InputError unless `data` is a finite, consistent curve of positive length.
  explicit Curve(CurveData data);

  /// The cubic spline through `points`, natural when open and periodic when closed.
  static Curve spline(MatrixView points, bool closed = false);
  /// Straight segments between `vertices`.
  static Curve polyline(MatrixView vertices, bool closed = false);

  [[nodiscard]] const CurveData& data() const;
  [[nodiscard]] std::size_t dimensions() const { return data().centre.size(); }
  [[nodiscard]] bool closed() const { return data().closed; }
  [[nodiscard]] double length() const;
  /// The integral of squared curvature over arc length. Infinite for a polyline with a corner.
  [[nodiscard]] double roughness() const;
  /// A fine polyline along the curve. A closed curve repeats its first vertex last.
  [[nodiscard]] Matrix vertices() const;

  /// One row for each position. Positions wrap round a loop, and are clamped to the ends of an
  /// open curve. NaN gives NaN.
  [[nodiscard]] Matrix at(std::span<const double> positions) const;
  /// Unit vectors along the curve. On the globe they are in metres east and north.
  [[nodiscard]] Matrix tangent(std::span<const double> positions) const;
  [[nodiscard]] std::vector<double> curvature(std::span<const double> positions) const;

  /// Finds each row's nearest point on the whole curve, independently of the other rows. With
  /// times, it finds the nearest that the row's place in its pass allows.
  [[nodiscard]] Projection project(MatrixView points, const ProjectOptions& options = {}) const;

  struct Geometry;
  /// For the library's own use.
  [[nodiscard]] const Geometry& geometry() const { return *geometry_; }

 private:
  std::shared_ptr<const Geometry> geometry_;
};

}  // namespace midline
