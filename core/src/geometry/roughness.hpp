#pragma once

#include <span>

#include "geometry/path.hpp"

namespace midline {

/// The integral of squared curvature over arc length, within the pieces. It does not depend on how
/// the path is parametrised. Each piece of a tree counts by its firmness.
double roughness(const Path& path);

/// Adds to `gradient`, laid out as the path's coefficients are, `factor` times the derivative of
/// the roughness.
///
/// A wider bend is less rough, so following that derivative blows up without limit any bend that
/// the rows do not hold. Given the smoother's bandwidth at each piece, the outward push is taken
/// away from bends that are tighter than it. Elsewhere the derivative stays exact.
void add_roughness_gradient(const Path& path, double factor, std::span<double> gradient,
                            std::span<const double> bandwidths = {});

/// The integral of curvature over arc length, in radians.
double turning(const Path& path);

double curvature(const Path& path, Place place);

/// The sum of the angles, in radians, by which the direction jumps where two pieces meet.
double corner_turning(const Path& path);

}  // namespace midline
