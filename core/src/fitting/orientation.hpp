#pragma once

#include "fitting/problem.hpp"
#include "geometry/path.hpp"
#include "midline/matrix.hpp"

namespace midline {

/// The cubic Bezier points of `path`, running in the promised direction and, on a loop, from the
/// promised origin. `start` names the start that it grew from.
Matrix oriented(const Path& path, const Problem& problem, const std::string& start);

bool runs_backwards(const Path& path, const Problem& problem, const std::string& start);

/// The mean position of the roots, as a share of the length.
double root_share(const Path& path, const Matrix& roots);

}  // namespace midline
