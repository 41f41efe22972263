#pragma once

#include <span>

#include "fitting/cloud.hpp"
#include "fitting/placement.hpp"
#include "smoothing/smoother.hpp"

namespace midline {

/// How badly a curve predicts the rows: the mean negative log-likelihood of the model "a position
/// on the curve, plus noise across it, or else an outlier". Distances alone cannot rank curves, as
/// a longer curve is nearer to everything; here it pays by spreading the positions more thinly.
/// Each row is judged as if it had been left out of the fit.
double surprise(const Cloud& cloud, const Path& path, const Placement& placed,
                std::span<const double> cutoffs, const Leverage& leverage);

/// What each degree of freedom adds to the score, for each row.
double charge_per_df(const Cloud& cloud);

/// What the score adds, for each row, for bends that are tight beside the cloud's `width`. A curve
/// that winds about inside a thick cloud can model its density well, but gives no useful order.
double charge_for_bends(const Cloud& cloud, const Path& path, double width);

}  // namespace midline
