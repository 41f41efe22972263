#pragma once

#include "classic/ordered.hpp"
#include "classic/smooth_spline.hpp"
#include "geometry/path.hpp"
#include "midline/classic.hpp"

namespace midline::classic {

/// Refuses a curve that has no length.
Path path_of(const Model& curve);

/// The polyline through centred `vertices`, with its ends stretched. It has no scale yet.
Model polyline(Matrix vertices, double stretch);
/// The spline, continued straight for half its range at each end, on the scale of its parameter.
Model continued(const SplineCurve& spline);

/// The caller's vertices `s`, checked against the columns of `x`.
Matrix checked_vertices(MatrixView s, MatrixView x);
void check_stretch(double stretch);

/// Projects `rows` on `curve`. Lambda comes from the curve's scale, or from chords if it has none.
void place_on(const Model& curve, Ordered& rows, const Workers& workers);

}  // namespace midline::classic
