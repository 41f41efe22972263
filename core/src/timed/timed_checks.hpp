#pragma once

#include <functional>

#include "midline/bootstrap.hpp"

// `diagnose` and `bootstrap` for a fit with times. Both make it again, which
// is quick and gives the same bits.

namespace midline {

/// It lacks only the finding `outliers`.
Diagnosis diagnose_in_time(MatrixView points, const Curve& curve, const FitOptions& options,
                           const std::function<void()>& poll);

Bootstrap bootstrap_in_time(MatrixView points, const Curve& curve, const FitOptions& options,
                            std::size_t replicates, const std::function<void()>& poll);

}  // namespace midline
