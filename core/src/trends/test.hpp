#pragma once

#include <cstddef>
#include <span>
#include <variant>
#include <vector>

#include "trends/contrasts.hpp"
#include "trends/hypothesis.hpp"
#include "trends/row_law.hpp"
#include "trends/sample_law.hpp"

namespace midline {

/// Puts one question to any feature. Its model is factorised once.
class Test {
 public:
  struct Answer {
    Significance outcome{};
    /// For a comparison, each side's level, in the feature's units.
    std::vector<double> levels{};
  };

  /// `rows` counts all rows. Throws InputError if the covariates leave nothing to ask, or there are
  /// too few samples.
  Test(const Hypothesis& hypothesis, const TrendOptions& options, std::size_t rows);

  /// Takes the question's rows out of a column.
  [[nodiscard]] const RowPicker& picker() const { return picker_; }
  /// For a feature that is not constant in those.
  [[nodiscard]] Answer answer(const Rescaled& feature, bool levels_only = false) const;

 private:
  struct Plan;

  Test(const Hypothesis& hypothesis, const TrendOptions& options, std::size_t rows, Plan plan);

  RowPicker picker_;
  Contrasts contrasts_;
  /// There is no law where there are too few rows for any contrast.
  std::variant<std::monostate, RowLaw, SampleLaw> law_;
};

}  // namespace midline
