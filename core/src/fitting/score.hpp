#pragma once

#include <span>

#include "fitting/cloud.hpp"
#include "fitting/placement.hpp"
#include "smoothing/smoother.hpp"

namespace midline {

/// How badly a curve predicts the rows: the mean negative log-likelihood of the model "a position
/// on the curve, plus noise across it, or else an outlier". Distances alone cannot rank curves, as
/// a longer curve is nearer to everything; here it pays by spreading the positions more thinly.
/// Each row is judged as if it had been left out of the fit. Tight bends and empty stretches are
/// charged for besides.
double surprise(const Cloud& cloud, const Path& path, const Placement& placed,
                std::span<const double> cutoffs, const Leverage& leverage);

/// What each degree of freedom adds to the score, for each row.
double charge_per_df(const Cloud& cloud);

}  // namespace midline
