#pragma once

#include <cstddef>

#include "midline/limits.hpp"
#include "solve/sums.hpp"
#include "solve/update.hpp"

namespace midline {

/// An amount of smoothing, in whichever form is to stay fixed while a curve changes.
struct Smoothness {
  enum class Form {
    /// The df that evenly spread rows would give. It needs no solving, so the search uses it.
    kNominalDf,
    /// For a tree, that of its most flexible lineage.
    kDf,
    kPenalty,
  };

  Form form;
  double value;
  std::size_t most_spans = static_cast<std::size_t>(3 * limits::kDf);

  static Smoothness straight() { return {Form::kPenalty, kInfinity}; }

  /// The size of basis that resolves this much smoothing: 1 for a straight line.
  [[nodiscard]] std::size_t spans(const Path& path, double weight, std::size_t rows) const;
  [[nodiscard]] double penalty(const Shape& shape, const Sums& sums) const;
};

/// The degrees of freedom that each lineage of a tree would have alone, on its rows and under this
/// penalty.
std::vector<double> lineage_df(const Shape& tree, const Sums& sums, double penalty);

/// A larger loop is less rough, so the penalty swells it. This is the df at which it swells by
/// `swelling`, kept between 0.2% and 5% of its radius.
double least_loop_df(double length, double swelling);

}  // namespace midline
