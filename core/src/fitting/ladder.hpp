#pragma once

#include "fitting/cloud.hpp"
#include "fitting/trial.hpp"

namespace midline {

/// Moves a judged trial to the amount of smoothing with the best score, by rungs that differ in df
/// by `ratio`, for as long as the score improves. Each rung starts from the curve of the last.
void climb(Trial& trial, const Cloud& cloud, const Arena& arena, double ratio);

/// The same, but up and down at once, for a trial that is already near its best.
void climb_both_ways(Trial& trial, const Cloud& cloud, const Arena& arena, double ratio,
                     const Workers& workers);

}  // namespace midline
