#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "midline/trends.hpp"
#include "trends/rows.hpp"
#include "trends/terms.hpp"

namespace midline {

/// Throws InputError unless the covariates, depths and samples have a value in each row of `used`,
/// which counts among all `rows`.
void check_covariates(const TrendOptions& options, std::span<const std::size_t> used,
                      std::size_t rows);

/// The columns of the covariates and of depth, with a row for each of `at`. Depth bends where
/// `rows` have their quantiles.
Regressors covariate_terms(const TrendOptions& options, const PlacedRows& rows,
                           std::span<const std::size_t> at);

/// Groups of rows that are alike in their covariates and depth, and if asked in position, so that
/// noise is about the same throughout each. Rows of weight 0 are counted in none, and put in any.
Classes strata_of(const TrendOptions& options, const PlacedRows& rows, bool by_position);

/// The rows as samples, the units of evidence.
struct Units {
  Classes samples;
  /// The rows' weights, scaled so that all but the smallest samples count alike.
  std::vector<double> weights;
  /// Whether most samples hold the question within themselves, so that each may have its own level.
  bool within = false;
};

/// `varying` has what is asked about for each row: its position, or its side.
Units units_of(const TrendOptions& options, const PlacedRows& rows,
               std::span<const double> varying);

}  // namespace midline
