#include "trends/design.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/simd/kernels.hpp"
#include "support/numeric.hpp"

namespace midline {
namespace {

/// The usual strides are known to the compiler, and 0 stands for any other.
template <std::size_t kStride>
void add_rows(Column column, std::span<const Term> records, std::size_t any, Design::Sums& sums) {
  const std::size_t stride = kStride != 0 ? kStride : any;
  double* const parts = sums.parts.data();
  double* const squares = sums.squares.data();
  for (std::size_t k = 0; k < column.size(); ++k) {
    // A sparse column skips through the rows too unevenly for the processor to fetch them in time.
    const Term* const ahead =
        &records[column[std::min(k + 2 * kLookAhead, column.size() - 1)].row * stride];
    __builtin_prefetch(ahead);
    __builtin_prefetch(ahead + stride - 1);
    const auto [row, value] = column[k];
    const Term* const record = &records[row * stride];
    const double weighted = static_cast<double>(record->value) * value;
    squares[record->column] += weighted * value;
    for (std::size_t j = 1; j < stride; ++j)
      parts[record[j].column] += weighted * static_cast<double>(record[j].value);
  }
}

}  // namespace

std::vector<std::vector<std::size_t>> members_of(const Classes& classes) {
  std::vector<std::vector<std::size_t>> members(classes.count);
  for (std::size_t i = 0; i < classes.of.size(); ++i) members[classes.of[i]].push_back(i);
  return members;
}

Design::Design(const Regressors& terms, std::span<const double> weights, const Classes& blocks)
    : columns_(terms.columns), stride_(terms.width + 1), records_(weights.size() * stride_) {
  for (const std::vector<std::size_t>& rows : members_of(blocks)) add_block(terms, weights, rows);
}

void Design::add_block(const Regressors& terms, std::span<const double> weights,
                       std::span<const std::size_t> rows) {
  const auto first = static_cast<std::uint32_t>(column_of_.size());
  std::vector<std::uint32_t> part_of(columns_, kLeftOut);
  for (const std::size_t i : rows) {
    for (const Term& term : terms[i]) part_of[term.column] = 0;
  }
  for (std::uint32_t column = 0; column < columns_; ++column) {
    if (part_of[column] == kLeftOut) continue;
    part_of[column] = static_cast<std::uint32_t>(column_of_.size());
    column_of_.push_back(column);
  }
  for (const std::size_t i : rows) {
    Term* out = &records_[i * stride_];
    *out = {static_cast<std::uint32_t>(blocks()), static_cast<float>(weights[i])};
    for (const auto [column, value] : terms[i]) *++out = {part_of[column], value};
  }
  first_part_.push_back(column_of_.size());

  const auto count = static_cast<std::uint32_t>(column_of_.size() - first);
  Matrix gram(count, count);
  for (const std::size_t i : rows) {
    const std::span<const Term> row(&records_[i * stride_ + 1], stride_ - 1);
    for (const Term& a : row) {
      const double factor = rounded(weights[i]) * static_cast<double>(a.value);
      for (const Term& b : row)
        gram[a.column - first][b.column - first] += factor * static_cast<double>(b.value);
    }
  }
  for (std::uint32_t a = 0; a < count; ++a) {
    for (std::uint32_t b = 0; b <= a; ++b) {
      if (gram[a][b] != 0 || a == b)
        products_.push_back({column_of_[first + b], first + b, gram[a][b]});
    }
    first_product_.push_back(products_.size());
  }
}

Matrix Design::gram(std::size_t first, std::size_t last, std::size_t other_first,
                    std::size_t other_last) const {
  Matrix result(last - first, other_last - other_first);
  const auto add = [&](std::size_t a, std::size_t b, double value) {
    if (a >= first && a < last && b >= other_first && b < other_last)
      result[a - first][b - other_first] += value;
  };
  for (std::size_t a = 0; a < column_of_.size(); ++a) {
    for (const auto [column, b, value] : products_of(a)) {
      add(column_of_[a], column, value);
      if (a != b) add(column, column_of_[a], value);
    }
  }
  return result;
}

Design::Sums Design::nothing() const {
  return {std::vector<double>(column_of_.size()), std::vector<double>(blocks())};
}

Design::Sums Design::sums(Column column) const {
  Sums result = nothing();
  switch (stride_) {
    case 3:
      add_rows<3>(column, records_, stride_, result);
      break;
    case 5:
      add_rows<5>(column, records_, stride_, result);
      break;
    case 7:
      add_rows<7>(column, records_, stride_, result);
      break;
    case 8:
      add_rows<8>(column, records_, stride_, result);
      break;
    default:
      add_rows<0>(column, records_, stride_, result);
  }
  return result;
}

// With b the sums and G the products, the squares fall by 2c'b - c'Gc.
std::vector<double> Design::squares_left(const Sums& sums,
                                         std::span<const double> coefficients) const {
  std::vector<double> left(blocks());
  for (std::size_t block = 0; block < blocks(); ++block) {
    double fall = 0;
    for (std::size_t a = first_part_[block];
         a < first_part_[block + 1] && column_of_[a] < coefficients.size(); ++a) {
      const double own = coefficients[column_of_[a]];
      double rest = sums.parts[a] + own * products_of(a).back().value / 2;
      for (const Product& product : products_of(a))
        rest -= product.value * coefficients[product.column];
      fall += 2 * own * rest;
    }
    left[block] = std::max(sums.squares[block] - fall, 0.0);
  }
  return left;
}

Design::Sums Design::residual(Sums sums, std::span<const double> coefficients) const {
  sums.squares = squares_left(sums, coefficients);
  for (std::size_t a = 0; a < column_of_.size(); ++a) {
    double own = 0;
    for (const auto [column, b, value] : products_of(a)) {
      own += value * coefficients[column];
      if (a != b) sums.parts[b] -= value * coefficients[column_of_[a]];
    }
    sums.parts[a] -= own;
  }
  return sums;
}

Design::Sums Design::sums_of(std::span<const double> coefficients) const {
  Sums sums = residual(nothing(), coefficients);
  scale_by(sums.parts, -1);
  return sums;
}

std::vector<double> Design::totals(const Sums& sums) const {
  std::vector<double> result(columns_);
  for (std::size_t part = 0; part < column_of_.size(); ++part)
    result[column_of_[part]] += sums.parts[part];
  return result;
}

Matrix Design::by_block(const Sums& sums, const Matrix& mixtures) const {
  Matrix result(blocks(), mixtures.cols());
  for (std::size_t block = 0; block < blocks(); ++block) {
    for (std::size_t part = first_part_[block]; part < first_part_[block + 1]; ++part)
      add_scaled(result[block], sums.parts[part], mixtures[column_of_[part]]);
  }
  return result;
}

std::vector<double> scores_on(const Matrix& mixtures, std::span<const double> totals) {
  std::vector<double> scores(mixtures.cols());
  kernels().multiply(totals.data(), totals.size(), 1, mixtures.values().data(), 1, totals.size(),
                     scores.size(), scores.data());
  return scores;
}

std::vector<double> share_of_diagonal(const Matrix& gram, double share) {
  std::vector<double> result(gram.rows());
  for (std::size_t j = 0; j < result.size(); ++j) result[j] = share * gram[j][j];
  return result;
}

GramFactor::GramFactor(const Matrix& gram)
    : GramFactor(gram, share_of_diagonal(gram, kLeastIndependent)) {}

GramFactor::GramFactor(Matrix gram, std::span<const double> least) : lower_(std::move(gram)) {
  for (std::size_t j = 0; j < lower_.rows(); ++j) {
    const std::span<double> row = lower_[j];
    forward(row.first(j));
    const double left = row[j] - dot(row.first(j), row.first(j));
    row[j] = left > least[j] ? std::sqrt(left) : 0;
    std::ranges::fill(row.subspan(j + 1), 0.0);
  }
}

std::size_t GramFactor::rank() const {
  std::size_t kept = 0;
  for (std::size_t j = 0; j < lower_.rows(); ++j) kept += keeps(j) ? 1 : 0;
  return kept;
}

void GramFactor::forward(std::span<double> sums) const {
  for (std::size_t j = 0; j < sums.size(); ++j)
    sums[j] = keeps(j) ? (sums[j] - dot(sums.first(j), lower_[j])) / lower_[j][j] : 0;
}

void GramFactor::solve(std::span<double> sums) const {
  forward(sums);
  for (std::size_t j = sums.size(); j-- > 0;) {
    sums[j] = keeps(j) ? sums[j] / lower_[j][j] : 0;
    add_scaled(sums.first(j), -sums[j], lower_[j]);
  }
}

}  // namespace midline
