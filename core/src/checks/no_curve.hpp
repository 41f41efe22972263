#pragma once

#include <optional>

#include "midline/finding.hpp"
#include "search/route.hpp"

namespace midline {

/// Whether an elliptical cloud of the same size and covariance could have given these rows.
/// `misfit` is the least negative log-likelihood that any route has on them.
std::optional<Finding> no_curve(const SearchSample& sample, double misfit);

}  // namespace midline
