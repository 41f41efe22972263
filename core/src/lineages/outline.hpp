#pragma once

#include <vector>

#include "lineages/bundle.hpp"
#include "lineages/terrain.hpp"

namespace midline {

/// The root's centre, if lineages leave it in opposite directions and so must start there.
/// Otherwise empty: they start together, at its far side.
std::vector<double> root_pin(const Terrain& terrain);

/// The start of the fit: polylines through the clusters' centres.
Bundle through_centres(const Terrain& terrain);

}  // namespace midline
