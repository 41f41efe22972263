#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "data/sample.hpp"
#include "midline/matrix.hpp"
#include "support/workers.hpp"

namespace midline {

/// The leading principal components of some rows.
struct Components {
  std::vector<double> origin;
  /// One unit vector in each row, with the variance along it.
  Matrix axes;
  std::vector<double> variances;
  double total_variance = 0;

  void keep(std::size_t count);
  /// Coordinates along the axes.
  [[nodiscard]] Matrix reduce(const Matrix& points) const;
  /// The points that have these coordinates.
  [[nodiscard]] Matrix lift(const Matrix& coordinates) const;
};

/// At most 32 components, about `origin`. With more columns than that they come from `rounds` of
/// subspace iteration. Each axis points to the side on which the rows are skewed.
Components principal_components(const Matrix& points, std::span<const double> weights,
                                std::vector<double> origin, int rounds = 3,
                                const Workers& workers = {});

/// The space in which to search for a curve: the components that stand out from the noise, and at
/// least ten if the rows span as many. Far outliers do not steer it.
Components search_space(const Sample& sample, const Workers& workers);

/// A sample with no NaN, for the search: the complete rows where they are plenty, else all rows
/// with the gaps filled in from the leading components.
Sample completed(Sample sample);

}  // namespace midline
