#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "support/numeric.hpp"
#include "trends/contrasts.hpp"
#include "trends/shuffles.hpp"
#include "trends/strata.hpp"
#include "trends/tails.hpp"

namespace midline {

/// The law of a feature's scores when rows are the units of evidence: that of shuffling its
/// residuals among the rows of each stratum. So nothing is assumed of their distribution, their
/// size may follow depth or batch, and the weights need not be precisions.
class RowLaw {
 public:
  RowLaw(const Contrasts& contrasts, const ModelRows& model, std::span<const std::size_t> order);

  /// `sums` are those of the rescaled `column`, and `totals` theirs.
  [[nodiscard]] Significance judge(const Contrasts& contrasts, Column column,
                                   const Design::Sums& sums, std::span<const double> totals) const;

 private:
  /// A feature's values in one stratum: their mean, and the sums of powers about it. `scale` brings
  /// those deviations to the size of the residuals, and the sums have had it applied.
  struct Noise {
    double mean = 0;
    double second = 0;
    double third = 0;
    double fourth = 0;
    double listed = 0;
    double scale = 1;
  };
  class Waves;

  [[nodiscard]] std::vector<Noise> deviations(Column column) const;
  [[nodiscard]] double log_p_of_windows(Point scores, std::span<const Noise> noise) const;
  [[nodiscard]] double shuffled(Column column, std::span<const Noise> noise, double squares) const;

  std::vector<Stratum> strata_;
  /// A row that is not tested has one past the last.
  std::vector<std::uint8_t> stratum_of_;
  double rows_ = 0;
  double residual_df_ = 0;
  Shuffles shuffles_;
};

}  // namespace midline
