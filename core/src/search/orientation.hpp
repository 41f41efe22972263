#pragma once

#include "geometry/path.hpp"
#include "midline/matrix.hpp"
#include "search/problem.hpp"

namespace midline {

/// `path` in the data's units, running in the promised direction and, on a loop, from the
/// promised origin. `start` names the start that it grew from.
Curve finished_curve(const Path& path, const Problem& problem, const std::string& start);

bool runs_backwards(const Path& path, const Problem& problem, const std::string& start);

Place place_of_roots(const Path& path, const Matrix& roots);

/// The Bezier points of a loop, starting from another place.
Matrix bezier_from(const Path& path, Place origin);

/// The mean position of the roots, as a share of the length.
double root_share(const Path& path, const Matrix& roots);

}  // namespace midline
