#include "model/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "model/noise.hpp"
#include "model/positions.hpp"
#include "support/special.hpp"

namespace midline {
namespace {

/// The noise is taken to be at least this share of the cloud's radius. Exact data would otherwise
/// get a degree of freedom for each row (cases sine_tall and circle_exact).
constexpr double kLeastNoise = 2e-4;
/// More rows than this are drawn only to show finer detail, and lower the floor in proportion.
constexpr double kRowsAtLeastNoise = 2000;
/// The radius of the cloud is that which holds this share of the rows, so that outliers and a tight
/// blob both leave it alone.
constexpr double kBulk = 0.85;

/// A round Cauchy density about the origin.
std::vector<double> log_background(std::span<const double> squared_radii, double d,
                                   double variance) {
  const double constant = log_gamma((d + 1) / 2) - (d + 1) / 2 * std::log(std::numbers::pi) -
                          d / 2 * std::log(variance);
  std::vector<double> result(squared_radii.size());
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i] = constant - (d + 1) / 2 * std::log(1 + squared_radii[i] / variance);
  return result;
}

/// log(exp(a) + exp(b))
double log_sum(double a, double b) {
  constexpr double kNegligible = 7;
  const double apart = std::abs(a - b);
  return std::max(a, b) + (apart < kNegligible ? std::log(1 + std::exp(-apart)) : 0);
}

}  // namespace

double left_out(double leverage) { return 1 / std::max(0.05, 1 - leverage); }

Likelihood::Likelihood(const Sample& sample, double resolution)
    : weights_(tempered(sample.weights)), across_(std::max(1.0, real(sample.points.cols()) - 1)) {
  // Kish's effective size, with a row's copies counted singly as far as tempering has kept them.
  const double total = sum(weights_);
  double concentration = 0;
  std::vector<double> squared_radii(sample.size());
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const double copies = std::max(1.0, sample.copies[i] * weights_[i] / sample.weights[i]);
    concentration += square(weights_[i] / total) / copies;
    squared_radii[i] = dot(sample.points[i], sample.points[i]);
  }
  effective_rows_ = 1 / concentration;

  std::vector<double> scratch = squared_radii;
  const double spread =
      std::max(quantile(scratch, kBulk), 1e-40 * squared_radii[index_of_max(squared_radii)]);
  noise_floor_ = std::max(
      kLeastNoise * std::sqrt(spread) * std::min(1.0, kRowsAtLeastNoise / real(sample.size())),
      resolution);
  const double d = real(sample.points.cols());
  log_background_ = log_background(squared_radii, d, 2 * spread / d);
}

double Likelihood::negative_log(const Path& path, const Placement& placed,
                                std::span<const double> cutoffs,
                                std::span<const double> leverage) const {
  const std::size_t n = weights_.size();
  const std::size_t d = path.dimensions();
  Residuals rows{select_rows(placed.residuals, placed.order), Matrix(n, d), std::vector<double>(n),
                 path.closed()};
  std::vector<double> room(n);
  std::vector<double> acceleration(d);
  for (std::size_t k = 0; k < n; ++k) {
    const std::size_t i = placed.order[k];
    const Foot& foot = placed.feet[i];
    rows.weights[k] = foot.squared_distance <= square(cutoffs[i]) ? weights_[i] : 0;
    path.velocity(foot.place, rows.tangents[k]);
    const double speed = normalise(rows.tangents[k]);
    // Outside a bend, a step along the curve sweeps more room than inside it.
    path.acceleration(foot.place, acceleration);
    room[k] = std::max(0.5, 1 - dot(acceleration, rows.across[k]) / (speed * speed));
    scale_by(rows.across[k], left_out(leverage[i]));
  }
  const double total = sum(weights_);
  const double inlying = sum(rows.weights);
  if (!(inlying > 0)) return kInfinity;

  // The noise and the density at a row come from this many rows on each side of it.
  const auto reach = static_cast<std::size_t>(std::max(3.0, 0.5 * std::sqrt(real(n))));
  const Noise noise = fit_noise(rows, reach, noise_floor_);
  const std::vector<double> positions = select(placed.positions, placed.order);
  const std::vector<double> density =
      position_density(positions, rows.weights, noise.width, path, reach);
  const double outlying = std::clamp(1 - inlying / total, 0.25 / real(n), 0.9);
  const double log_odds = std::log(outlying / (1 - outlying));

  double log_likelihood = 0;
  for (std::size_t k = 0; k < n; ++k) {
    const std::size_t i = placed.order[k];
    log_likelihood += weights_[i] * log_sum(noise.log_density[k] + std::log(density[k] / room[k]),
                                            log_background_[i] + log_odds);
  }
  const double result =
      -log_likelihood / total - std::log(1 - outlying) +
      charge_for_gaps(positions, rows.weights, noise.width, path) / effective_rows_;
  return std::fmin(result, kInfinity);  // NaN becomes the worst score
}

}  // namespace midline
