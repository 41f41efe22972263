#pragma once

#include <vector>

#include "fitting/objective.hpp"
#include "fitting/problem.hpp"
#include "fitting/trial.hpp"

namespace midline {

/// Lets each trial, whose smoothness must be a penalty, descend on the same rows under one loss.
/// Sets its curve, df, total and status.
void descend_each(std::vector<Trial>& trials, const Problem& problem, const Sample& sample,
                  const LossScale& scale, bool recording);

}  // namespace midline
