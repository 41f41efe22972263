#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "midline/matrix.hpp"
#include "trends/column.hpp"
#include "trends/terms.hpp"

namespace midline {

/// The design matrix of a weighted linear model, with its rows in blocks. One pass over the values
/// of a feature that are not zero gives its sums. Its fit, and the residuals in each block, follow
/// from those alone.
class Design {
 public:
  /// A feature's weighted sums: against each block's part of each column, and of its squares.
  struct Sums {
    std::vector<double> parts;
    std::vector<double> squares;
  };

  Design(const Regressors& terms, std::span<const double> weights, const Classes& blocks);

  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t blocks() const { return first_part_.size() - 1; }
  /// The weighted products of the columns, which lie in these two ranges.
  [[nodiscard]] Matrix gram(std::size_t first, std::size_t last, std::size_t other_first,
                            std::size_t other_last) const;

  [[nodiscard]] Sums sums(Column column) const;
  /// Those of the combination of the columns with these coefficients.
  [[nodiscard]] Sums sums_of(std::span<const double> coefficients) const;
  /// The sums of what is left when the columns are taken away with these coefficients.
  [[nodiscard]] Sums residual(Sums sums, std::span<const double> coefficients) const;
  /// Their squares alone, which is quicker. The coefficients may stop short of the last column.
  [[nodiscard]] std::vector<double> squares_left(const Sums& sums,
                                                 std::span<const double> coefficients) const;
  /// Against each whole column.
  [[nodiscard]] std::vector<double> totals(const Sums& sums) const;
  /// A row for each block: its sums against the combinations that are the columns of `mixtures`.
  [[nodiscard]] Matrix by_block(const Sums& sums, const Matrix& mixtures) const;

 private:
  /// The weighted product of a part with that of this column in its block, which is no later.
  struct Product {
    std::uint32_t column;
    std::uint32_t part;
    double value;
  };

  [[nodiscard]] std::span<const Product> products_of(std::size_t part) const {
    return {products_.data() + first_product_[part], products_.data() + first_product_[part + 1]};
  }

  [[nodiscard]] Sums nothing() const;
  void add_block(const Regressors& terms, std::span<const double> weights,
                 std::span<const std::size_t> rows);

  std::size_t columns_;
  std::size_t stride_;
  /// For each row, its block with its weight, and then its terms, which count parts.
  std::vector<Term> records_;
  /// For each part. Within a block they rise.
  std::vector<std::uint32_t> column_of_;
  std::vector<std::size_t> first_part_{0};
  /// Each part's last is that with itself.
  std::vector<Product> products_;
  std::vector<std::size_t> first_product_{0};
};

/// The sums against these combinations of columns, from those against the columns.
std::vector<double> scores_on(const Matrix& mixtures, std::span<const double> totals);

/// The rows of each class.
std::vector<std::vector<std::size_t>> members_of(const Classes& classes);

/// A weight as a Design holds it.
inline double rounded(double weight) { return static_cast<double>(static_cast<float>(weight)); }

/// Cholesky's factor of a matrix of products. A column that the earlier ones all but account for is
/// passed over, and gets a coefficient of 0.
class GramFactor {
 public:
  GramFactor() = default;
  /// A column is kept if more than `least[j]` of its squares is left.
  GramFactor(Matrix gram, std::span<const double> least);
  /// One is passed over only where rounding hides what is left.
  explicit GramFactor(const Matrix& gram);

  [[nodiscard]] bool keeps(std::size_t column) const { return lower_[column][column] > 0; }
  /// How many it keeps.
  [[nodiscard]] std::size_t rank() const;
  [[nodiscard]] const Matrix& lower() const { return lower_; }
  /// From sums against the columns to sums against orthonormal ones.
  void forward(std::span<double> sums) const;
  /// From sums against the columns to their coefficients.
  void solve(std::span<double> sums) const;

 private:
  Matrix lower_;
};

/// The diagonal, times `share`.
std::vector<double> share_of_diagonal(const Matrix& gram, double share);

/// A part in 1e9 of a column's squares: far above what the rounding of its terms leaves.
inline constexpr double kLeastIndependent = 1e-9;

}  // namespace midline
