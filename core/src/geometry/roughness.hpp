#pragma once

#include <span>

#include "geometry/path.hpp"

namespace midline {

/// The integral of squared curvature over arc length, within the pieces. It does not depend on how
/// the path is parametrised. If `gradient` is not empty, `factor` times the derivative with respect
/// to each of the path's coefficients is added to it.
double roughness(const Path& path, std::span<double> gradient = {}, double factor = 1);

double curvature(const Path& path, Place place);

/// Whether the direction jumps where two pieces meet.
bool has_corner(const Path& path);

}  // namespace midline
