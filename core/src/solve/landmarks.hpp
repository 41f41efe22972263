#pragma once

#include "solve/estimate.hpp"
#include "solve/outline.hpp"

namespace midline {

/// A tree, with the places where its rows would have it start, part and end. Q cannot settle them,
/// as it cannot the ends of a curve.
Outline landmarks(const Estimate& tree, const Setting& setting, double bandwidth);

/// The same landmarks on the lineages of `moved`, a tree with the same skeleton.
Outline carried(Outline outline, const Path& moved);

}  // namespace midline
