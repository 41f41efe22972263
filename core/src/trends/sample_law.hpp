#pragma once

#include <span>
#include <vector>

#include "trends/contrasts.hpp"
#include "trends/tails.hpp"

namespace midline {

/// The law of a feature's scores when samples are the units of evidence. How the samples scatter
/// about the full fit gives the scores' covariance, whatever form that has. The law is that of
/// turning the scores and that scatter into each other at random, which is exact for normal samples
/// that are alike in their rows, and for one shape is Student's.
class SampleLaw {
 public:
  /// The blocks of the contrasts' design are the samples. Throws InputError if they are too few.
  SampleLaw(const Contrasts& contrasts, const ModelRows& model);

  [[nodiscard]] Significance judge(const Contrasts& contrasts, const Design::Sums& sums,
                                   std::span<const double> totals) const;

 private:
  /// A row for each sample, of the scores of its residuals from the full fit. And their squares if
  /// rows were all that varied.
  struct Scatter {
    Matrix scores;
    double from_rows;
  };

  [[nodiscard]] Scatter scatter_of(const Contrasts& contrasts, const Design::Sums& sums,
                                   std::span<const double> totals) const;
  void allow_for_levels(const Contrasts& contrasts, const ModelRows& model);

  /// What makes up for each sample's pull on the fit.
  std::vector<double> inflation_;
  /// The same for all of them, when their own levels are what varies.
  double for_levels_ = 1;
  /// What the squares of each sample's residuals add to those of its scores.
  std::vector<double> per_square_;
  double df_ = 0;
};

}  // namespace midline
