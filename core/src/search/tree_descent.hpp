#pragma once

#include "solve/descent.hpp"
#include "solve/estimate.hpp"

namespace midline {

struct DescendedTree {
  Descent descent;
  double penalty;

  /// The tree with its ends at the outermost of these rows, which need not be those of the descent.
  [[nodiscard]] Estimate at_full_reach(const Setting& setting) const;
};

/// Lowers Q from `start`, whose forks, windows and cutoffs stay as they are. A df is met.
DescendedTree descend_tree(const Estimate& start, const Setting& setting,
                           const FitOptions& options);

}  // namespace midline
