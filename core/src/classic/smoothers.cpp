#include "classic/smoothers.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "classic/lowess.hpp"
#include "data/blocks.hpp"
#include "midline/error.hpp"
#include "midline/limits.hpp"
#include "support/numeric.hpp"
#include "support/require.hpp"
#include "support/text.hpp"

namespace midline::classic {
namespace {

void check(const SmoothSpline& options, MatrixView x) {
  check_rows({.points = x, .weights = options.weights});
  require(options.weights.empty() || sum(options.weights) > 0, "some weights should be positive.");
  require(!std::isnan(options.df.value_or(0)), "df must be a number.");
  require(std::abs(options.spar.value_or(0)) <= 10, "spar", "must be between -10 and 10.");
  require(options.lambda.value_or(0) >= 0, "the spline's lambda cannot be negative.");
  require(options.nknots.value_or(2) >= 2, "nknots must be at least 2.");
  require(std::isnormal(options.tol.value_or(1)) && options.tol.value_or(1) > 0,
          "'tol' must be strictly positive and finite.");
  require(std::isfinite(options.df_offset + options.penalty),
          "the df offset and the penalty of cross-validation must be finite.");
}

void check(const Lowess& options, MatrixView /*x*/) {
  require(options.f > 0 && std::isfinite(options.f), "'f'", "must be finite and > 0.");
  require(options.iter >= 0 && options.iter <= limits::kIterations,
          "'iter' must be between 0 and a million.");
  require(options.delta.value_or(0) >= 0, "'delta' must be >= 0.");
}

void check(const PeriodicLowess& options, MatrixView x) {
  check(Lowess{options.f, options.iter, options.delta}, x);
}

void check(const SmootherFunction& function, MatrixView /*x*/) {
  require(static_cast<bool>(function), "the smoother function is empty.");
}

/// The function sees the caller's own numbers, as it need not treat an offset as we do.
Matrix call(const SmootherFunction& function, const Ordered& rows, MatrixView x) {
  const std::vector<double> lambda = rows.unsorted(rows.lambda);
  Matrix result(x.rows(), x.cols());
  std::vector<double> column(x.rows());
  for (std::size_t j = 0; j < x.cols(); ++j) {
    for (std::size_t i = 0; i < x.rows(); ++i) column[i] = x(i, j);
    const std::vector<double> values = function(lambda, column);
    if (values.size() != x.rows()) {
      throw InputError("the smoother returned " + counted(values.size(), "value") + " for " +
                           counted(x.rows(), "row") +
                           ". It must return one for each, in ascending order of lambda.",
                       {}, j);
    }
    check_finite(values, "the smoother's result");
    for (std::size_t i = 0; i < x.rows(); ++i) result[i][j] = values[i] - rows.centre[j];
  }
  return result;
}

}  // namespace

void check_smoother(const Smoother& smoother, MatrixView x) {
  std::visit([&](const auto& options) { check(options, x); }, smoother);
}

Smooth::Smooth(const Ordered& rows, MatrixView x, const Smoother& smoother, const Workers& workers,
               std::vector<std::string>& warnings)
    : lambda_(rows.lambda) {
  if (const auto* function = std::get_if<SmootherFunction>(&smoother)) {
    values_ = call(*function, rows, x);
    return;
  }
  if (const auto* open = std::get_if<Lowess>(&smoother)) {
    values_ = lowess(lambda_, rows.x, *open, workers);
    return;
  }
  require(lambda_.back() - lambda_.front() > 1 / square(limits::kMagnitude),
          "all values of lambda are equal, so there is nothing to smooth against.");
  if (const auto* periodic = std::get_if<PeriodicLowess>(&smoother)) {
    values_ = lowess(lambda_, rows.x, *periodic, workers);
    return;
  }
  const auto& options = std::get<SmoothSpline>(smoother);
  std::vector<double> weights;
  if (!options.weights.empty()) weights = select(options.weights, rows.row);
  spline_ = smooth_spline(lambda_, rows.x, std::move(weights), options, workers, warnings);
}

Matrix Smooth::vertices(const Workers& workers) const {
  return spline_.knots.empty() ? values_ : spline_.at(lambda_, workers);
}

// Only a user's smoother can give different values to rows that are tied.
std::vector<double> Smooth::mean_at(double lambda) const {
  std::vector<double> mean(std::max(values_.cols(), spline_.points.cols()));
  if (!spline_.knots.empty()) {
    spline_.at(lambda, mean);
    return mean;
  }
  const auto [first, last] = std::equal_range(lambda_.begin(), lambda_.end(), lambda);
  for (auto at = first; at != last; ++at) {
    add_scaled(mean, 1 / static_cast<double>(last - first),
               values_[static_cast<std::size_t>(at - lambda_.begin())]);
  }
  return mean;
}

Matrix Smooth::approximation(std::size_t count) const {
  const double range = lambda_.back() - lambda_.front();
  Matrix result;
  double from = lambda_.front();
  double to = from;
  std::vector<double> before = mean_at(from);
  std::vector<double> after = before;
  for (std::size_t k = 0; k < count; ++k) {
    const double at = std::min(lambda_.front() + range * real(k) / real(count - 1), lambda_.back());
    if (at > to) {
      const auto next = std::ranges::lower_bound(lambda_, at);
      from = next[-1];
      to = *next;
      before = mean_at(from);
      after = mean_at(to);
    }
    result.append(before);
    const double share = to > from ? (at - from) / (to - from) : 0;
    for (std::size_t j = 0; j < result.cols(); ++j) result[k][j] += share * (after[j] - before[j]);
  }
  return result;
}

Smoothed smooth(std::span<const double> lambda, MatrixView columns, const Smoother& smoother,
                const Execution& execution) {
  if (lambda.size() != columns.rows()) {
    throw InputError("lambda has " + counted(lambda.size(), "value") + " for " +
                     counted(columns.rows(), "row") + ".");
  }
  const Workers workers(execution.threads, execution.poll);
  Ordered rows = centred_rows(columns, workers);
  check_finite(lambda, "missing or infinite values in inputs are not allowed: lambda");
  check_smoother(smoother, columns);
  rows.sort_by(lambda, workers);
  rows.lambda = rows.place;
  Smoothed result;
  const Smooth smoothed(rows, columns, smoother, workers, result.warnings);
  result.values = shifted(smoothed.vertices(workers), 1, rows.centre);
  return result;
}

}  // namespace midline::classic
