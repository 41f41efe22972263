#pragma once

#include <optional>
#include <span>

#include "data/frame.hpp"
#include "data/globe.hpp"
#include "geometry/segment_index.hpp"
#include "geometry/simd/kernels.hpp"
#include "midline/curve.hpp"
#include "support/numeric.hpp"
#include "support/workers.hpp"

namespace midline {

struct Curve::Geometry {
  CurveData data;
  /// With a globe these three are in space, and have a column more than the data.
  Frame frame;
  SegmentIndex index;
  std::vector<double> cutoff;
  std::optional<Globe> globe{};
};

/// A curve in the data's units, from cubic Bezier points in `frame`.
inline Curve make_curve(Matrix bezier, bool closed, const Frame& frame) {
  return Curve({3, closed, std::move(bezier), frame.centre, frame.scale, {}});
}

/// Refuses points with another number of columns than the curve.
void check_columns(const Curve& curve, MatrixView points);

void make_room(Projection& out, std::size_t rows, bool sides, const Workers& workers);

/// Writes the positions and distances of these feet, from row `first` on.
void record_feet(const Path& path, std::span<const Foot> feet, std::size_t first, Projection& out);

/// Then their offsets, if there is room for them. `origin` is empty unless the path is in space.
void record_sides(const Path& path, std::span<const Foot> feet, std::span<const double> residuals,
                  std::size_t first, Projection& out, Point origin = {});

/// Sets the outlier flags of rows whose positions and distances on `curve` are known.
void flag_outliers(const Curve& curve, Projection& rows, const Workers& workers);

/// Linear interpolation in values at even steps from share 0 to share 1.
inline double interpolate(std::span<const double> values, double share) {
  if (values.size() == 1) return values[0];
  const double x = share * real(values.size() - 1);
  const std::size_t k = cell(x, values.size() - 1);
  return values[k] + (x - real(k)) * (values[k + 1] - values[k]);
}

}  // namespace midline
