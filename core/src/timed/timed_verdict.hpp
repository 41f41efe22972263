#pragma once

#include "timed/timed_fit.hpp"

namespace midline {

/// Gives a fit whose rows are placed its cutoffs, warnings, findings and verdict.
void judge_in_time(TimedFit& timed, const Problem& problem, const Passes& passes);

/// The negative log-likelihood per point that cross-validation expects of a line.
double timed_score(const Regression& line, const Held& held);

}  // namespace midline
