#pragma once

#include <optional>
#include <vector>

#include "timed/ticks.hpp"

namespace midline {

/// One pass, with its pace taken out: the means of runs of rows, each at its distance along the way
/// that the pass went. A pause is one run, however long it lasts.
struct Track : Ticks {
  /// Each run's point on a smooth line through the pass.
  Matrix vertices;
  /// The standard deviation of the rows about that line, in each column.
  double noise = 0;
  /// A step that is short beside the line's bends.
  double grain = 0;

  /// Vertices about this far apart, with the first, the last and both ends of any longer step.
  [[nodiscard]] std::vector<std::size_t> every(double step) const;
};

/// Empty if the pass goes nowhere, beyond what noise would make it seem to.
std::optional<Track> track_of(const Ticks& ticks);

}  // namespace midline
