#pragma once

#include <cstddef>
#include <vector>

#include "geometry/projector.hpp"
#include "midline/matrix.hpp"
#include "support/numeric.hpp"
#include "support/workers.hpp"

namespace midline {

/// Rows in memory, projected on a path.
struct Placement {
  std::vector<Foot> feet;
  Matrix residuals;
  /// Approximate arc lengths, and the rows sorted by them.
  std::vector<double> positions;
  std::vector<std::size_t> order;
};

/// On a tree, `groups` has the row at which each group begins and then the number of rows, and each
/// row goes to the nearest point in its group's window.
Placement place_rows(const Matrix& points, const SegmentIndex& index, const Workers& workers = {},
                     std::span<const std::size_t> groups = {});

/// Approximate arc lengths from the root of a tree.
std::vector<double> row_depths(const Path& tree, const Placement& placed);

/// Whether a row's nearest point is an end of an open path, so that it may lie beyond it.
inline bool at_an_end(const Path& path, Place place) {
  if (path.skeleton() != nullptr) return false;
  return !path.closed() && ((place.tau == -1 && place.piece == 0) ||
                            (place.tau == 1 && place.piece + 1 == path.pieces()));
}

}  // namespace midline
