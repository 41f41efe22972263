#pragma once

#include <vector>

#include "data/passes.hpp"
#include "midline/fit.hpp"
#include "solve/regression.hpp"

namespace midline {

/// The mean of the rows at each distinct time of a pass, at 0, 1, 2 and so on.
struct Ticks : Observations {
  /// How many rows each has.
  std::vector<double> counts;
};

/// Under the robust loss, wild rows and glitches are left out. A missing value is filled in from
/// the other rows of its time, or else from the times on either side.
Ticks ticks_of(const Rows& rows, const Frame& frame, const Passes& passes, RowList pass, Loss loss);

}  // namespace midline
