#pragma once

#include <cstddef>
#include <vector>

#include "data/frame.hpp"
#include "data/survey.hpp"
#include "midline/matrix.hpp"

namespace midline {

/// Distinct rows in memory that stand for all the rows.
struct Sample {
  Matrix points;
  /// The weight that each row stands for, so sums over the sample estimate sums over the data.
  std::vector<double> weights;
  /// How often each row occurs.
  std::vector<double> copies;
  /// Where in the data each first occurs.
  std::vector<std::size_t> source;

  [[nodiscard]] std::size_t size() const { return points.rows(); }
  [[nodiscard]] Rows rows() const { return {points, weights, Missing::kPartial}; }
  [[nodiscard]] Sample subset(std::span<const std::size_t> kept) const;
};

/// Centres on the median of each column, and scales by its standard deviation if asked to.
/// Refuses data that is too small to fit, in number or in magnitude.
Frame choose_frame(const Survey& survey, bool standardize);

/// The survey's first `count` rows, in `frame`. They are ordered by distance from their mean, so
/// that random choices among them survive a shift, a rescaling or a rotation of the data.
Sample take_sample(const Survey& survey, std::size_t count, const Frame& frame);

/// Weights capped so that no row holds more than a small share of their sum. A few heavy or much
/// repeated rows pull the final curve to them, but must not hide the shape of the rest.
std::vector<double> tempered(std::span<const double> weights);

}  // namespace midline
