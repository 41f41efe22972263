#pragma once

#include "fitting/cloud.hpp"
#include "fitting/trial.hpp"

namespace midline {

/// Moves a judged trial to the amount of smoothing with the best score, by rungs that differ in df
/// by `ratio`, for as long as the score improves. Each rung starts from the curve of the last.
void climb(Trial& trial, const Cloud& cloud, const Arena& arena, double ratio);

}  // namespace midline
