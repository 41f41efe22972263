#pragma once

#include <optional>

#include "data/blocks.hpp"
#include "midline/tree.hpp"
#include "model/curve_geometry.hpp"

namespace midline {

/// The geometry of a curve that has a chart: its twin in space, with the cutoffs in true metres.
Curve::Geometry geometry_in_space(CurveData data, const Chart& chart, const Path& on_map);

/// These two are for such a geometry. A great circle has no curvature on the ground.
std::vector<double> point_in_space(const Curve::Geometry& geometry, Place place);
double curvature_on_ground(const Curve::Geometry& geometry, Place place);

/// The same control points under another chart. With none, they are a plain curve on the map.
Curve with_chart(const Curve& curve, const std::optional<Chart>& chart);
Tree with_chart(const Tree& tree, const std::optional<Chart>& chart);

/// The user's rows, in the coordinates in which a curve's frame and path are.
class InSpace {
 public:
  /// Throws InputError for rows that do not suit the curve.
  InSpace(const Curve& curve, MatrixView points, const ProjectOptions& options);
  InSpace(const InSpace&) = delete;
  InSpace& operator=(const InSpace&) = delete;

  Workers workers;
  Rows rows;

 private:
  Matrix converted_;
};

}  // namespace midline
