#pragma once

#include <functional>
#include <optional>

#include "midline/finding.hpp"
#include "search/route.hpp"

namespace midline {

/// Whether an elliptical cloud of the same size and covariance could have given these rows.
/// `misfit` gives the least negative log-likelihood that any route has on them. It is asked for
/// only if their moments leave that open.
std::optional<Finding> no_curve(const SearchSample& sample, const std::function<double()>& misfit);

}  // namespace midline
