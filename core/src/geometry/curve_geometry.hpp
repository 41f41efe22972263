#pragma once

#include <span>

#include "data/frame.hpp"
#include "geometry/segment_index.hpp"
#include "midline/curve.hpp"
#include "support/numeric.hpp"

namespace midline {

struct Curve::Geometry {
  CurveData data;
  Frame frame;
  SegmentIndex index;
};

/// Refuses points with another number of columns than the curve.
void check_columns(const Curve& curve, MatrixView points);

/// Linear interpolation in values at even steps from share 0 to share 1.
inline double interpolate(std::span<const double> values, double share) {
  if (values.size() == 1) return values[0];
  const double x = share * real(values.size() - 1);
  const std::size_t k = cell(x, values.size() - 1);
  return values[k] + (x - real(k)) * (values[k + 1] - values[k]);
}

}  // namespace midline
