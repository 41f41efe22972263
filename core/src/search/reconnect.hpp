#pragma once

#include <cstddef>
#include <optional>

#include "geometry/path.hpp"
#include "midline/matrix.hpp"

namespace midline {

/// Cuts out the `cuts` sharpest bends of a curve with about `df` degrees of freedom, and joins the
/// pieces so that each carries on as straight as it can. Empty if that is how they were joined.
///
/// A shortest path turns aside where a curve crosses itself, and hops to the next coil at a gap.
/// Both mistakes show as sharp bends.
std::optional<Matrix> reconnected(const Path& path, double df, std::size_t cuts);

}  // namespace midline
