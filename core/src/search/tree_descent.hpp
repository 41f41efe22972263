#pragma once

#include "solve/descent.hpp"
#include "solve/estimate.hpp"

namespace midline {

struct DescendedTree {
  Descent descent;
  double penalty;
};

/// The tree with its ends at the outermost of these rows, which need not be those it was fitted to.
Estimate at_full_reach(const Shape& tree, double penalty, const Setting& setting);

/// Lowers Q from `start`, whose forks, windows and cutoffs stay as they are. A df is met.
DescendedTree descend_tree(const Estimate& start, const Setting& setting,
                           const FitOptions& options);

}  // namespace midline
