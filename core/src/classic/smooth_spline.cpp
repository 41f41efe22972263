#include "classic/smooth_spline.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "classic/brent.hpp"
#include "classic/ordered.hpp"
#include "classic/spline_system.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"

namespace midline::classic {
namespace {

void warn(std::vector<std::string>& warnings, const std::string& text) {
  if (std::find(warnings.begin(), warnings.end(), text) == warnings.end()) warnings.push_back(text);
}

double penalty_for_spar(double unit, double spar) { return unit * std::pow(256.0, 3 * spar - 1); }

/// The secant method, kept inside a bracket. log(df - 1) is nearly linear in the penalty's
/// logarithm, with a slope of -1/4, so a few steps are enough.
double penalty_for_df(const SplineSums& sums, double df, const Workers& workers) {
  if (df <= 2) return SplineSystem::stiffest(sums);
  double narrowest = kInfinity;
  for (std::size_t k = 0; k < sums.intervals(); ++k)
    narrowest = std::min(narrowest, sums.knots[k + 1] - sums.knots[k]);
  double low = std::log(1e-10 * cube(narrowest / (sums.knots.back() - sums.knots.front())));
  double high = std::log(SplineSystem::stiffest(sums));
  double at = std::clamp(std::log(sums.total_weight) - 4 * std::log(2.83 * (df - 1)), low, high);
  double slope = -0.25;
  double last_at = kNaN;
  double last_excess = kNaN;
  for (int round = 0; round < 100 && high - low > 1e-7; ++round) {
    workers.poll();
    const double excess = std::log((SplineSystem(sums, std::exp(at)).df() - 1) / (df - 1));
    if (std::abs(excess) < 1e-8) break;
    (excess < 0 ? high : low) = at;
    if (round > 0) slope = (excess - last_excess) / (at - last_at);
    last_at = at;
    last_excess = excess;
    // A long leap could land where the penalty is lost in rounding, and df with it.
    at -= std::clamp(excess / slope, -5.0, 5.0);
    if (!(at > low && at < high)) at = std::max((low + high) / 2, high - 5);
  }
  return std::exp(at);
}

/// The criterion of cross-validation for one column, less a constant factor.
double validation_error(const SplineSums& sums, const Matrix& columns, std::size_t column,
                        double penalty, const SmoothSpline& options) {
  const SplineSystem system(sums, penalty);
  const Matrix points = system.solve(column, 1);
  const auto forms = options.cv ? system.leverage_forms() : std::vector<std::array<Four, 4>>{};
  double total = 0;
  for (std::size_t k = 0; k < sums.intervals(); ++k) {
    sums.for_groups(k, [&](std::size_t begin, std::size_t end, const Four& basis) {
      const double fitted = dot(basis, points.values().subspan(3 * k));
      double weight = 0;
      double residual = 0;
      for (std::size_t i = begin; i < end; ++i) {
        weight += sums.weight(i);
        residual += sums.weight(i) * (columns[i][column] - fitted);
        total += sums.weight(i) * square(columns[i][column] - fitted);
      }
      if (!options.cv || weight == 0) return;
      double leverage = 0;
      for (std::size_t a = 0; a < 4; ++a) leverage += weight * basis[a] * dot(forms[k][a], basis);
      total += square(residual) / weight * (1 / square(1 - leverage) - 1);
    });
  }
  if (options.cv) return total;
  return total /
         square(1 - (options.df_offset + options.penalty * system.df()) / sums.total_weight);
}

Matrix cross_validated(const SplineSums& sums, const Matrix& columns, const SmoothSpline& options,
                       const Workers& workers) {
  const double unit = SplineBasis(sums, 0).spar_unit();
  Matrix points(3 * sums.intervals() + 1, columns.cols());
  workers.run(columns.cols(), [&](std::size_t j) {
    const auto error = [&](double spar) {
      return validation_error(sums, columns, j, penalty_for_spar(unit, spar), options);
    };
    const double penalty = penalty_for_spar(unit, brent_minimum(error, -1.5, 1.5));
    const Matrix own = SplineSystem(sums, penalty).solve(j, 1);
    for (std::size_t i = 0; i < own.rows(); ++i) points[i][j] = own[i][0];
  });
  return points;
}

/// The penalty that all columns share, unless each is to choose its own.
std::optional<double> shared_penalty(const SplineSums& sums, const SmoothSpline& options,
                                     const Workers& workers, std::vector<std::string>& warnings) {
  if (options.lambda) return options.lambda;
  if (options.spar) return penalty_for_spar(SplineBasis(sums, 0).spar_unit(), *options.spar);
  const double df = options.df.value_or(kInfinity);
  // Under four positions leave nothing to cross-validate with.
  if (sums.weighted_groups >= 4 && !(df > 1 && df <= real(sums.groups()))) {
    if (options.df) {
      warn(warnings,
           "not using invalid df; must have 1 < df <= the number of distinct positions. "
           "Cross-validation chose the smoothness.");
    }
    return std::nullopt;
  }
  const double most = real(std::min(sums.weighted_groups, sums.knots.size() + 2));
  if (options.df && df > most) {
    warn(warnings, "df = " + brief(df) +
                       " is more than the knots and the distinct positions allow, so the spline is "
                       "as flexible as they are.");
  }
  // The limit itself needs a penalty of 0, which leaves the curve between the rows undetermined.
  return penalty_for_df(sums, std::min(df, most - 1e-5), workers);
}

void evaluate(const SplineCurve& spline, std::size_t piece, double lambda, std::span<double> out) {
  const double from = spline.knots[piece];
  const Four basis = bernstein((lambda - from) / (spline.knots[piece + 1] - from));
  const std::size_t d = out.size();
  const double* p = spline.points[3 * piece].data();
  for (std::size_t j = 0; j < d; ++j, ++p)
    out[j] = basis[0] * p[0] + basis[1] * p[d] + basis[2] * p[2 * d] + basis[3] * p[3 * d];
}

std::size_t piece_at(const std::vector<double>& knots, double lambda) {
  const auto inner = knots.begin() + 1;
  return static_cast<std::size_t>(std::upper_bound(inner, knots.end() - 1, lambda) - inner);
}

}  // namespace

void SplineCurve::at(double lambda, std::span<double> out) const {
  evaluate(*this, piece_at(knots, lambda), lambda, out);
}

Matrix SplineCurve::at(std::span<const double> lambda, const Workers& workers) const {
  Matrix values(lambda.size(), points.cols());
  for_parts(lambda.size(), points.cols(), workers, [&](std::size_t begin, std::size_t end) {
    std::size_t piece = piece_at(knots, lambda[begin]);
    for (std::size_t i = begin; i < end; ++i) {
      while (piece + 2 < knots.size() && knots[piece + 1] <= lambda[i]) ++piece;
      evaluate(*this, piece, lambda[i], values[i]);
    }
  });
  return values;
}

std::vector<double> SplineCurve::end_velocity(bool last) const {
  const std::size_t piece = last ? knots.size() - 2 : 0;
  const std::size_t point = last ? points.rows() - 2 : 0;
  std::vector<double> velocity(points[point + 1].begin(), points[point + 1].end());
  add_scaled(velocity, -1, points[point]);
  scale_by(velocity, 3 / (knots[piece + 1] - knots[piece]));
  return velocity;
}

SplineCurve smooth_spline(std::span<const double> lambda, const Matrix& columns,
                          std::vector<double> weights, const SmoothSpline& options,
                          const Workers& workers, std::vector<std::string>& warnings) {
  const auto positive =
      std::count_if(weights.begin(), weights.end(), [](double w) { return w > 0; });
  const double total = sum(weights);
  for (double& weight : weights) weight = weight / total * static_cast<double>(positive);

  const SplineSums sums(lambda, columns, weights, options, workers);
  const std::optional<double> penalty = shared_penalty(sums, options, workers, warnings);
  return {sums.knots, penalty ? SplineSystem(sums, *penalty).solve(0, columns.cols())
                              : cross_validated(sums, columns, options, workers)};
}

}  // namespace midline::classic
