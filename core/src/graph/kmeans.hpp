#pragma once

#include <cstddef>
#include <span>

#include "midline/matrix.hpp"
#include "support/random.hpp"

namespace midline {

/// Adds rows of `points` to `centres` until there are `count`, favouring those far from the centres
/// so far. There are fewer if the distinct rows run out.
Matrix spread_centres(const Matrix& points, Matrix centres, std::size_t count, Random& random);

/// Lloyd's iteration. A centre that has no rows is removed.
Matrix refine_centres(const Matrix& points, std::span<const double> weights, Matrix centres,
                      int rounds);

/// The weighted mean of each group that has any rows, in order of the labels.
Matrix group_means(const Matrix& points, std::span<const double> weights,
                   std::span<const std::size_t> labels, std::size_t groups);

}  // namespace midline
