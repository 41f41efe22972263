#include "midline/trends.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>

#include "midline/error.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"
#include "support/workers.hpp"
#include "trends/flatness.hpp"
#include "trends/reading.hpp"
#include "trends/rows.hpp"
#include "trends/trend_smoother.hpp"

namespace midline {
namespace {

constexpr std::size_t kGridSteps = 100;

std::size_t count_features(const Features& features, std::size_t positions) {
  const auto* dense = std::get_if<MatrixView>(&features);
  const auto* sparse = std::get_if<SparseView>(&features);
  const std::size_t rows = dense != nullptr ? dense->rows() : sparse->rows;
  const std::size_t cols = dense != nullptr ? dense->cols() : sparse->cols;
  if (rows != positions) {
    throw InputError("the features have " + counted(rows, "row") + " for " +
                     counted(positions, "position") +
                     (cols == positions ? ". Transpose them." : ". Give a row for each."));
  }
  if (cols == 0) throw InputError("there are no features. Give at least one column.");
  if (cols > kMostFeatures)
    throw InputError("there may be at most " + counted(kMostFeatures, "feature") + ".");
  return cols;
}

double flexibility(const PlacedRows& rows, std::optional<double> df) {
  if (rows.size() < 3) {
    throw InputError(Fault{"too_few_rows", "",
                           "a trend needs at least 3 rows with a position and a weight, not " +
                               std::to_string(rows.size()) + "."});
  }
  std::size_t distinct = 0;
  for (std::size_t at = 0; at < rows.size(); at = rows.end_of_tie(at)) ++distinct;
  if (distinct < 2)
    throw InputError(
        Fault{"too_few_rows", "", "every row has the same position, so there is no trend."});
  const double size = rows.effective_size();
  const double usual = std::clamp(std::min(2.2 * std::pow(size, 0.2), size / 3), 2.0, 12.0);
  return std::min(df.value_or(usual), real(distinct));
}

/// Trends that are all flat at 0.
Trends flat_trends(const PlacedRows& rows, const TrendSmoother& smoother, std::size_t count) {
  Trends result;
  result.domain = rows.domain;
  result.coefficients = Matrix(smoother.coefficients(), count);
  for (std::size_t step = 0; step <= kGridSteps; ++step)
    result.grid.push_back(std::lerp(rows.domain.from, rows.domain.to, real(step) / kGridSteps));
  result.df = smoother.df();
  result.rows_used = rows.size();
  result.statistic = result.log10_p = result.effect = result.amplitude = std::vector<double>(count);
  result.p_value = result.q_value = std::vector<double>(count, 1);
  result.peak.assign(count, kNaN);
  return result;
}

/// A constant feature cannot be a discovery, so it does not count against the others.
void control_false_discoveries(Trends& result) {
  std::vector<std::size_t> tested;
  for (std::size_t j = 0; j < result.peak.size(); ++j) {
    if (!std::isnan(result.peak[j])) tested.push_back(j);
  }
  const std::vector<std::size_t> order = sorted_order(select(result.p_value, tested));
  double least = 1;
  for (std::size_t rank = order.size(); rank > 0; --rank) {
    const std::size_t j = tested[order[rank - 1]];
    least = std::min(least, result.p_value[j] * (real(order.size()) / real(rank)));
    result.q_value[j] = least;
  }
}

}  // namespace

Trends trends(std::span<const double> position, const Features& features,
              const TrendOptions& options, const std::function<void()>& poll) {
  const Workers workers(options.threads, poll);
  check_trend_df(options.df);
  const std::size_t count = count_features(features, position.size());
  const PlacedRows rows = placed_rows(position, options.weights, options.period);
  const double df = flexibility(rows, options.df);
  const TrendSmoother smoother(rows, df);
  const FlatnessTest flatness(rows, df);

  Trends result = flat_trends(rows, smoother, count);
  for_each_column(features, rows, workers, [&](std::size_t j, Column column) {
    const auto [origin, unit] = rescale(column, rows.size());
    for (std::size_t k = 0; k < smoother.coefficients(); ++k) result.coefficients[k][j] = origin;
    if (unit == 0) return;

    const Trend trend = smoother.smooth(column);
    for (std::size_t k = 0; k < smoother.coefficients(); ++k)
      result.coefficients[k][j] += unit * trend.coefficients[k];
    result.effect[j] = trend.explained;
    result.amplitude[j] = unit * trend.amplitude;
    result.peak[j] = std::lerp(rows.domain.from, rows.domain.to, trend.peak);

    const Verdict verdict = flatness.test(column);
    result.statistic[j] = verdict.statistic;
    result.p_value[j] = std::exp(verdict.log_p);
    result.log10_p[j] = verdict.log_p / std::numbers::ln10;
  });
  control_false_discoveries(result);
  result.fitted = trends_at(result.domain, result.coefficients, result.grid);
  return result;
}

Matrix trends_at(const TrendDomain& domain, MatrixView coefficients,
                 std::span<const double> position) {
  if (coefficients.rows() < 4 || !(domain.from < domain.to))
    throw InputError("these are not the domain and the coefficients of fitted trends.");
  const Spline basis{Matrix(coefficients.rows(), 1), domain.periodic};
  Matrix result(position.size(), coefficients.cols());
  for (std::size_t i = 0; i < position.size(); ++i) {
    const std::span<double> out = result[i];
    if (std::isnan(position[i]) || (domain.periodic && std::isinf(position[i]))) {
      std::fill(out.begin(), out.end(), kNaN);
      continue;
    }
    const auto [span, tau] = place_among(basis.spans(), share_of(domain, position[i]));
    // The basis sums to one, so working from one coefficient keeps a constant exact.
    const std::size_t anchor = basis.row(span, 1);
    for (const std::size_t k : {0U, 2U, 3U}) {
      const double height = polynomial(kBasis[k], tau);
      const std::size_t row = basis.row(span, k);
      for (std::size_t j = 0; j < out.size(); ++j)
        out[j] += height * (coefficients(row, j) - coefficients(anchor, j));
    }
    for (std::size_t j = 0; j < out.size(); ++j) out[j] += coefficients(anchor, j);
  }
  return result;
}

}  // namespace midline
