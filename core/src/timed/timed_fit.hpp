#pragma once

#include "timed/model.hpp"

namespace midline {

struct TimedFit {
  /// It lacks only the finding `outliers`.
  Fit fit;
  TimedModel model;
  Excerpt excerpt;
};

/// The fit of a problem whose options have times. `rows` are those of its source.
TimedFit fit_in_time(const Problem& problem, const Rows& rows, const Observer& observer);

}  // namespace midline
