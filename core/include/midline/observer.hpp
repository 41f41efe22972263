#pragma once

#include <functional>
#include <string>

#include "midline/curve.hpp"

namespace midline {

enum class Stage {
  kSearch,      ///< The starts race on a sample of the rows.
  kSmoothness,  ///< The leaders try other amounts of smoothing.
  kDescent,     ///< The winner descends on all rows, with the criterion frozen.
};

/// One update of one curve.
struct Step {
  Stage stage;
  /// The start that this curve grew from.
  std::string start;
  /// Counts that start's updates through all stages. 0 is the start itself.
  int iteration;
  /// A rough share of the work done, from 0 to 1. It never falls.
  double fraction;
  Curve curve;
};

/// Both functions run on the thread that called the library. Throw from either to cancel.
struct Observer {
  /// Sees every step, in an order that does not depend on the number of threads.
  std::function<void(const Step&)> step;
  /// Called often, also in the middle of a long pass over the rows.
  std::function<void()> poll;
};

}  // namespace midline
