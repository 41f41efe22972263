#pragma once

#include "midline/fit.hpp"
#include "search/problem.hpp"

namespace midline {

/// A whole fit without times, but for the projection of its rows and the finding that needs it.
Fit fit_curve(Problem& problem, const Observer& observer);

/// The weighted squared distances of all the rows from their mean.
double total_squares(const Problem& problem);

}  // namespace midline
