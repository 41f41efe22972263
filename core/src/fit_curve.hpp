#pragma once

#include "search/problem.hpp"

namespace midline {

/// A whole fit but for the projection of its rows, and the finding that needs it.
Fit fit_curve(Problem& problem, const Observer& observer);

}  // namespace midline
