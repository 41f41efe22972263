#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "midline/matrix.hpp"
#include "trends/design.hpp"
#include "trends/hypothesis.hpp"
#include "trends/shapes.hpp"
#include "trends/terms.hpp"

namespace midline {

/// The rows of a test's linear model. Its first columns are what features may follow without being
/// called: the levels, the covariates, and any trend that sides share. The rest are the shapes'
/// cells.
struct ModelRows {
  Regressors terms;
  std::vector<double> weights;
  Classes blocks;
};

/// The shapes of a question, less what the first columns of its model account for. Each is a
/// combination of the model's columns, and so a column of one of these matrices.
class Contrasts {
 public:
  /// `model` comes with the levels alone, and gains the other columns. Each side gets up to
  /// `shapes`.
  Contrasts(const Hypothesis& hypothesis, const TrendOptions& options, std::size_t shapes,
            ModelRows& model);

  [[nodiscard]] const Design& design() const { return design_; }
  /// Orthonormal. There may be none.
  [[nodiscard]] const Matrix& waves() const { return waves_; }
  /// The same, each times the root of its emphasis.
  [[nodiscard]] const Matrix& emphasised() const { return emphasised_; }
  [[nodiscard]] const Matrix& windows() const { return windows_; }
  /// These give each side's level.
  [[nodiscard]] const Matrix& levels() const { return levels_; }

  /// Of the first columns.
  [[nodiscard]] const GramFactor& allowed() const { return allowed_; }
  /// Their coefficients in the fit by them alone.
  [[nodiscard]] std::vector<double> null_fit(std::span<const double> totals) const;

 private:
  struct Residuals;

  Contrasts(const Shapes& shapes, bool compares, ModelRows& model);
  [[nodiscard]] Residuals residuals(const Matrix& shapes) const;

  Design design_;
  GramFactor allowed_;
  Matrix waves_;
  Matrix emphasised_;
  Matrix windows_;
  Matrix levels_;
};

}  // namespace midline
