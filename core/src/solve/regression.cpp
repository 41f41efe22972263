#include "solve/regression.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "geometry/simd/kernels.hpp"

namespace midline {
namespace {

/// Each degree of freedom counts for this many rows, which keeps cross-validation from now and then
/// choosing to pass through every one (Kim and Gu, 2004).
constexpr double kRowsPerDf = 1.4;
constexpr std::size_t kFewestSpans = 16;
constexpr std::size_t kMostSpans = 16'384;
/// Below this share of the sum of squares, what is left is rounding.
constexpr double kRounding = 1e-13;

/// Half the squared steps between neighbours: the noise, and more if they are far apart.
double squares_between_neighbours(const Observations& given) {
  double total = given.within;
  for (std::size_t i = 1; i < given.size(); ++i) {
    total += std::min(given.weights[i], given.weights[i - 1]) *
             squared_distance(given.points[i], given.points[i - 1]) / 2;
  }
  return total;
}

}  // namespace

Regressor::Regressor(const Observations& given, std::span<const double> weights, std::size_t spans)
    : basis_{Matrix(spans + (given.closed ? 0 : 3), given.points.cols()), given.closed},
      length_(given.length),
      powers_(8 * spans),
      total_squares_(given.within) {
  std::vector<Foot> feet(given.size());
  for (std::size_t i = 0; i < feet.size(); ++i) {
    feet[i].place = given.place(i, spans);
    total_squares_ += weights[i] * dot(given.points[i], given.points[i]);
  }
  std::vector<double> moments(4 * spans * given.points.cols());
  kernels().accumulate(feet.data(), given.points.values().data(), weights.data(), feet.size(),
                       given.points.cols(), powers_.data(), moments.data());
  right_ = in_basis(basis_, moments);
}

Regression Regressor::solve(double penalty, const Pins& pins) const {
  const Smoother smoother(basis_, length_, powers_, penalty);
  Matrix solution = right_;
  smoother.solve(solution);
  smoother.meet_pins(basis_, pins, solution);
  Regression result{basis_.with(std::move(solution)), penalty, 2, 0, 0};
  const auto coefficients = result.spline.coefficients.values();
  result.squares = total_squares_ - dot(coefficients, right_.values());
  if (spans() == 1) {
    const Matrix ends = result.spline.path().evenly_spaced(2);
    result.spline = line_between(ends[0], ends[1]);
  } else {
    Matrix pull = basis_.coefficients;
    smoother.add_penalty_pull(result.spline, pull);
    result.bending = std::max(0.0, -dot(coefficients, pull.values()));
    result.df = smoother.leverage().trace(powers_);
  }
  result.squares = std::max(result.squares - result.bending, kRounding * total_squares_);
  return result;
}

double Regressor::penalty_for(double df) const {
  return Smoother::penalty_for(df, basis_, length_, powers_);
}

double prediction_error(const Regression& fitted, double rows) {
  const double left = 1 - kRowsPerDf * fitted.df / rows;
  if (left <= 0) return kInfinity;
  return fitted.squares / square(left);
}

// The bandwidth is halved until the error has twice failed to fall. Over many laps it does not fall
// at first, so that counts only once the rows are as near to the spline as to each other.
Regression cross_validated(const Observations& given) {
  const double density = sum(given.weights) / given.length;
  const double noise = squares_between_neighbours(given);
  const std::size_t most = std::clamp(8 * given.size(), kFewestSpans, kMostSpans);
  const auto tried = [&](const Regressor& regressor, double bandwidths) {
    return regressor.solve(density * square(square(given.length / bandwidths)));
  };
  const auto error = [&](const Regression& fitted) { return prediction_error(fitted, given.rows); };

  // Any stiffer, and a loop would shrink towards its middle.
  double bandwidths = given.closed ? 16 : 1;
  Regressor regressor(given, given.weights, kFewestSpans);
  Regression best = tried(regressor, bandwidths);
  std::pair at_best(regressor, bandwidths);
  for (int failures = 0; failures < 2 && bandwidths < 2 * real(most);) {
    bandwidths *= 2;
    if (bandwidths > real(regressor.spans()) && regressor.spans() < most)
      regressor = {given, given.weights, std::min(4 * regressor.spans(), most)};
    Regression next = tried(regressor, bandwidths);
    if (std::isinf(error(next))) break;
    if (error(next) < 0.999 * error(best)) {
      best = std::move(next);
      at_best = {regressor, bandwidths};
      failures = 0;
    } else if (next.squares < 1.5 * noise && next.df > 3) {
      ++failures;
    }
  }
  for (const double factor : {std::numbers::sqrt2 / 2, std::numbers::sqrt2}) {
    Regression next = tried(at_best.first, factor * at_best.second);
    if (error(next) < error(best)) best = std::move(next);
  }
  return best;
}

}  // namespace midline
