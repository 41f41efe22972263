#pragma once

#include "fitting/problem.hpp"
#include "geometry/path.hpp"
#include "midline/matrix.hpp"

namespace midline {

/// The cubic Bezier points of `path`, running in the promised direction and, on a loop, from the
/// promised origin. `start` names the start that it grew from.
Matrix oriented(const Path& path, const Problem& problem, const std::string& start);

/// Whether `path` runs against the direction that the roots ask for.
bool runs_towards_roots(const Path& path, const Matrix& roots);

}  // namespace midline
