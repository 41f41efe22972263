#include "checks/no_curve.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "support/special.hpp"

// The limits are from normal and heavy-tailed clouds of 20 to 2,000 rows in 2 to 40 columns, which
// benchmarks/findings.py draws afresh.

namespace midline {
namespace {

/// The best of many routes gains up to this much a row on such a cloud, and this much in all.
constexpr double kChanceGain = 0.15;
constexpr double kChanceGainInAll = 15;
/// No moment of such a cloud is this many standard errors from 0.
constexpr double kChanceScore = 3.8;
/// A cloud that is this many times as long as it is wide is a straight curve, however its rows are
/// spread along it. At the second figure they must be spread more evenly than normal ones.
constexpr double kThin = 5;
constexpr double kLong = 1.5;
/// One normal cloud in a hundred is this flat.
constexpr double kChanceFlatness = 2;
/// In a rounder cloud the components point anywhere, and the corners of a box look like an S.
constexpr double kOriented = 1.3;

/// The least mean negative log-likelihood of the rows under an elliptical cloud, normal or with
/// heavier tails.
double surprise_of_a_cloud(const SearchSample& sample) {
  const std::size_t n = sample.points().rows();
  const double d = real(sample.points().cols());
  const double total = sum(sample.weights());
  double best = kInfinity;
  for (const double tails : {3.0, 10.0, 1000.0}) {
    std::vector<double> weights(sample.weights().begin(), sample.weights().end());
    double surprise = 0;
    for (int round = 0; round < 6; ++round) {
      const Components shape =
          principal_components(sample.points(), weights, weighted_mean(sample.points(), weights));
      const Matrix scores = shape.reduce(sample.points());
      surprise = log_gamma(tails / 2) - log_gamma((tails + d) / 2) +
                 d / 2 * std::log(tails * std::numbers::pi);
      std::vector<double> variances = shape.variances;
      for (double& variance : variances)
        surprise +=
            std::log(variance = std::max(variance, square(sample.likelihood.noise_floor()))) / 2;
      for (std::size_t i = 0; i < n; ++i) {
        double energy = 0;
        for (std::size_t j = 0; j < variances.size(); ++j)
          energy += square(scores[i][j]) / variances[j];
        surprise += sample.weights()[i] / total * (tails + d) / 2 * std::log1p(energy / tails);
        weights[i] = sample.weights()[i] * (tails + d) / (tails + energy);
      }
    }
    best = std::min(best, surprise);
  }
  return best;
}

/// How many standard errors some moments of the leading components are from those of an elliptical
/// cloud. Whitened rows of such a cloud do not depend on its covariance, so neither do these.
struct Moments {
  /// Of another component with the square of a leading one, and with the cube of the first.
  double arch = 0;
  double wave = 0;
  /// How much flatter than normal the first component is.
  double flatness = 0;
};

/// Each term is scaled by its own spread, so that heavy tails raise no score.
template <typename Term>
double z_score(std::span<const double> weights, const Term& term) {
  double total = 0;
  double squares = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double value = weights[i] * term(i);
    total += value;
    squares += value * value;
  }
  return squares > 0 ? std::abs(total) / std::sqrt(squares) : 0;
}

Moments moments_of(const SearchSample& sample, const Components& shape) {
  constexpr std::size_t kLeading = 2;
  constexpr std::size_t kOthers = 5;
  const auto weights = sample.weights();
  Matrix x = shape.reduce(sample.points());
  const double total = sum(weights);
  double kurtosis = 0;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    for (std::size_t a = 0; a < kLeading; ++a) x[i][a] /= std::sqrt(shape.variances[a]);
    kurtosis += weights[i] / total * square(square(x[i][0]));
  }
  // The kurtosis of normal rows has this mean and variance, and its log is far less skewed.
  const double n = std::max(4.0, sample.likelihood.effective_rows());
  const double usual = 3 * (n - 1) / (n + 1);
  const double variance = 24 * n * (n - 2) * (n - 3) / (square(n + 1) * (n + 3) * (n + 5));
  Moments moments{.flatness = 3 * std::log(usual / kurtosis) / std::sqrt(variance)};
  for (std::size_t b = 0; b < std::min(kOthers, x.cols()); ++b) {
    for (std::size_t a = 0; a < kLeading; ++a) {
      const auto arch = [&](std::size_t i) { return (square(x[i][a]) - 1) * x[i][b]; };
      if (a != b) moments.arch = std::max(moments.arch, z_score(weights, arch));
    }
    const auto wave = [&](std::size_t i) {
      return (square(x[i][0]) - kurtosis) * x[i][0] * x[i][b];
    };
    if (b > 0) moments.wave = std::max(moments.wave, z_score(weights, wave));
  }
  return moments;
}

}  // namespace

std::optional<Finding> no_curve(const SearchSample& sample, const std::function<double()>& misfit) {
  const auto weights = sample.weights();
  const Components shape =
      principal_components(sample.points(), weights, weighted_mean(sample.points(), weights));
  if (shape.variances.size() < 2) return std::nullopt;
  const double elongation = std::sqrt(shape.variances[0] / shape.variances[1]);
  if (!(elongation < kThin)) return std::nullopt;
  const Moments moments = moments_of(sample, shape);
  const double bend = std::max(moments.arch, elongation > kOriented ? moments.wave : 0);
  if (bend > kChanceScore || (elongation > kLong && moments.flatness > kChanceFlatness))
    return std::nullopt;
  const double gain = surprise_of_a_cloud(sample) - misfit();
  if (gain > kChanceGain + kChanceGainInAll / sample.likelihood.effective_rows())
    return std::nullopt;
  return Finding{
      .kind = "no_curve",
      .message =
          "A shapeless cloud of this size and spread explains the rows as well as any curve.",
      .advice = "Do not use the order. Other columns, or more rows, may show a curve.",
      .evidence = {{"gain_in_log_likelihood_per_row", gain},
                   {"bend_in_standard_errors", bend},
                   {"elongation", elongation}},
      .doubt = true};
}

}  // namespace midline
