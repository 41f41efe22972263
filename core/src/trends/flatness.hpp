#pragma once

#include <span>

#include "trends/column.hpp"
#include "trends/contrasts.hpp"
#include "trends/rows.hpp"
#include "trends/shuffles.hpp"
#include "trends/values.hpp"

namespace midline {

struct Verdict {
  double statistic = 0;
  /// The natural logarithm of the p-value.
  double log_p = 0;
};

/// Tests features against a flat trend. The statistic is the share of a feature's squares that
/// lies in the contrasts, and its null law is that of shuffling the values among the rows. So
/// nothing is assumed of the values' distribution, and the weights need not be precisions.
class FlatnessTest {
 public:
  FlatnessTest(const PlacedRows& rows, double df)
      : contrasts_(contrasts_for(rows, df)), shuffles_(contrasts_) {}

  /// For a rescaled column that is not constant. The column is overwritten.
  [[nodiscard]] Verdict test(Column column) const;

 private:
  [[nodiscard]] double log_p(const Values& values, std::span<const double> scores,
                             double share) const;

  Contrasts contrasts_;
  Shuffles shuffles_;
};

}  // namespace midline
