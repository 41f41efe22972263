#pragma once

#include <vector>

#include "data/frame.hpp"
#include "midline/curve.hpp"
#include "solve/estimate.hpp"

namespace midline {

/// Each lineage as a curve of its own, which stops where the rows of its leaf do.
std::vector<Curve> lineage_curves(const Estimate& tree, double penalty, const Setting& setting,
                                  const Frame& frame);

}  // namespace midline
