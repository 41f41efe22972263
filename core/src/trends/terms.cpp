#include "trends/terms.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/numeric.hpp"

namespace midline {

void Regressors::append(const Regressors& other) {
  if (other.width == 0) return;
  const std::size_t rows = other.entries.size() / other.width;
  std::vector<Term> joined;
  joined.reserve(entries.size() + other.entries.size());
  for (std::size_t i = 0; i < rows; ++i) {
    for (const Term& term : (*this)[i]) joined.push_back(term);
    for (const Term& term : other[i])
      joined.push_back({static_cast<std::uint32_t>(columns + term.column), term.value});
  }
  *this = {columns + other.columns, width + other.width, std::move(joined)};
}

Regressors Regressors::of_rows(std::span<const std::size_t> rows) const {
  Regressors result{columns, width};
  result.entries.reserve(rows.size() * width);
  for (const std::size_t row : rows) {
    for (const Term& term : (*this)[row]) result.entries.push_back(term);
  }
  return result;
}

std::vector<double> Regressors::means(std::span<const double> weights) const {
  std::vector<double> result(columns);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    for (const auto [column, value] : (*this)[i])
      result[column] += weights[i] * static_cast<double>(value);
  }
  scale_by(result, 1 / sum(weights));
  return result;
}

Classes classes_of(std::span<const double> keys) {
  Classes classes{std::vector<std::uint32_t>(keys.size())};
  double last = kNaN;
  for (const std::size_t i : sorted_order(keys)) {
    if (keys[i] != last) ++classes.count;
    last = keys[i];
    classes.of[i] = static_cast<std::uint32_t>(classes.count - 1);
  }
  return classes;
}

Regressors indicators(const Classes& classes) {
  Regressors terms{classes.count, 1};
  terms.entries.reserve(classes.of.size());
  for (const std::uint32_t column : classes.of) terms.entries.push_back({column, 1});
  return terms;
}

Regressors straight_line(std::span<const double> values) {
  std::vector<double> ordered(values.begin(), values.end());
  const double middle = quantile(ordered, 0.5);
  double reach = 0;
  for (const double value : values) reach = std::max(reach, std::abs(value - middle));
  Regressors terms{1, 1};
  for (const double value : values)
    terms.entries.push_back({0, static_cast<float>(reach > 0 ? (value - middle) / reach : 0)});
  return terms;
}

Regressors broken_line(std::span<const double> values, std::vector<double> bulk,
                       std::size_t knots) {
  std::sort(bulk.begin(), bulk.end());
  std::vector<double> at;
  for (std::size_t k = 0; k < knots; ++k) {
    const double knot = bulk[(bulk.size() - 1) * k / (knots - 1)];
    if (at.empty() || knot > at.back()) at.push_back(knot);
  }
  if (at.size() < 2) return {};
  Regressors terms{at.size(), 2};
  terms.entries.reserve(2 * values.size());
  for (const double value : values) {
    const auto right = static_cast<std::uint32_t>(
        std::upper_bound(at.begin() + 1, at.end() - 1, value) - at.begin());
    const auto share = static_cast<float>(
        std::clamp((value - at[right - 1]) / (at[right] - at[right - 1]), 0.0, 1.0));
    terms.entries.push_back({right - 1, 1 - share});
    terms.entries.push_back({right, share});
  }
  return terms;
}

}  // namespace midline
