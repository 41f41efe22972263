#include "fitting/cloud.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "support/special.hpp"

namespace midline {

Cloud make_cloud(Sample sample, double rounding) {
  const std::size_t n = sample.size();
  Cloud cloud{std::move(sample.points), tempered(sample.weights), 0, 0, std::vector<double>(n)};

  // Kish's effective size, with a row's copies counted singly as far as tempering has kept them.
  const double total = sum(cloud.weights);
  double concentration = 0;
  std::vector<double> radius(n);
  for (std::size_t i = 0; i < n; ++i) {
    const double copies = std::max(1.0, sample.copies[i] * cloud.weights[i] / sample.weights[i]);
    concentration += square(cloud.weights[i] / total) / copies;
    radius[i] = dot(cloud.points[i], cloud.points[i]);
  }
  cloud.evidence = 1 / concentration;

  std::vector<double> scratch = radius;
  const double spread = std::max(quantile(scratch, 0.85), 1e-40 * radius[index_of_max(radius)]);
  cloud.noise_floor = std::max(2e-4 * std::sqrt(spread), rounding);

  // A round Cauchy density, about as wide as the cloud.
  const double d = real(cloud.points.cols());
  const double variance = 2 * spread / d;
  const double constant = log_gamma((d + 1) / 2) - (d + 1) / 2 * std::log(std::numbers::pi) -
                          d / 2 * std::log(variance);
  for (std::size_t i = 0; i < n; ++i)
    cloud.log_background[i] = constant - (d + 1) / 2 * std::log(1 + radius[i] / variance);
  return cloud;
}

double rounding_noise(const Sample& sample, const std::vector<std::vector<Link>>& neighbours) {
  const std::vector<double> weights = tempered(sample.weights);
  std::vector<double> steps;
  double repeated = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (sample.copies[i] == 1) continue;
    repeated += weights[i];
    steps.push_back(neighbours[i][0].length);
  }
  return 2 * repeated > sum(weights) ? quantile(steps, 0.5) / std::sqrt(12.0) : 0;
}

}  // namespace midline
