#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace midline {

/// An entry of a sparse design matrix. Every sum is taken over these rounded values, so a model is
/// consistent to full precision.
struct Term {
  std::uint32_t column;
  float value;
};

/// Columns of a linear model. Every row has `width` entries, whatever the number of columns.
struct Regressors {
  std::size_t columns = 0;
  std::size_t width = 0;
  std::vector<Term> entries{};

  [[nodiscard]] std::span<const Term> operator[](std::size_t row) const {
    return {entries.data() + row * width, width};
  }
  /// Puts the columns of `other`, which has the same rows, after these.
  void append(const Regressors& other);
  [[nodiscard]] Regressors of_rows(std::span<const std::size_t> rows) const;
  /// Of each column.
  [[nodiscard]] std::vector<double> means(std::span<const double> weights) const;
};

/// A row's place among classes that are numbered without gaps.
struct Classes {
  std::vector<std::uint32_t> of;
  std::size_t count = 0;
};

/// Numbers the distinct keys in rising order.
Classes classes_of(std::span<const double> keys);

/// A column for each class, which is 1 in its rows.
Regressors indicators(const Classes& classes);

/// One column, of `values` in standard units.
Regressors straight_line(std::span<const double> values);

/// A linear spline with up to `knots` knots, at quantiles of `bulk`. It is level beyond them.
Regressors broken_line(std::span<const double> values, std::vector<double> bulk, std::size_t knots);

}  // namespace midline
