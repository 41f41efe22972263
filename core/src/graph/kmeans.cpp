#include "graph/kmeans.hpp"

#include <algorithm>
#include <vector>

#include "graph/neighbours.hpp"

namespace midline {

Matrix spread_centres(const Matrix& points, Matrix centres, std::size_t count, Random& random) {
  if (centres.rows() == 0) centres.append(points[random.below(points.rows())]);
  PointSet set(points);
  std::vector<double> nearest(points.rows(), kInfinity);
  for (std::size_t k = 0; k + 1 < count; ++k) {
    set.measure(centres[k]);
    const auto distances = set.squared_distances();
    for (std::size_t i = 0; i < nearest.size(); ++i)
      nearest[i] = std::min(nearest[i], distances[i]);
    if (k + 1 < centres.rows()) continue;

    // Of a few rows drawn evenly, take the farthest. Like k-means++ this spreads the centres, but a
    // lone far row is rarely drawn, and no running sum is needed.
    std::size_t chosen = random.below(nearest.size());
    for (int draw = 0; draw < 24; ++draw) {
      const std::size_t other = random.below(nearest.size());
      if (nearest[other] > nearest[chosen]) chosen = other;
    }
    if (nearest[chosen] == 0) chosen = index_of_max(nearest);
    if (nearest[chosen] == 0) break;
    centres.append(points[chosen]);
  }
  return centres;
}

Matrix refine_centres(const Matrix& points, std::span<const double> weights, Matrix centres,
                      int rounds) {
  std::vector<std::size_t> labels(points.rows());
  for (int round = 0; round < rounds; ++round) {
    PointSet set(centres);
    for (std::size_t i = 0; i < points.rows(); ++i) labels[i] = set.measure(points[i]);
    centres = group_means(points, weights, labels, centres.rows());
  }
  return centres;
}

Matrix group_means(const Matrix& points, std::span<const double> weights,
                   std::span<const std::size_t> labels, std::size_t groups) {
  Matrix sums(groups, points.cols());
  std::vector<double> totals(groups);
  for (std::size_t i = 0; i < points.rows(); ++i) {
    add_scaled(sums[labels[i]], weights[i], points[i]);
    totals[labels[i]] += weights[i];
  }
  Matrix means;
  for (std::size_t k = 0; k < groups; ++k) {
    if (totals[k] == 0) continue;
    for (double& value : sums[k]) value /= totals[k];
    means.append(sums[k]);
  }
  return means;
}

}  // namespace midline
