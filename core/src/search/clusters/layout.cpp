#include "search/clusters/layout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace midline {
namespace {

/// Rows spread evenly along a stretch reach the root of this many variances from its middle.
constexpr double kEvenReach = 3;

Matrix covariance(const Group& group, Point centre) {
  Matrix scaled = group.points;
  const double total = sum(group.weights);
  for (std::size_t i = 0; i < scaled.rows(); ++i) {
    add_scaled(scaled[i], -1, centre);
    scale_by(scaled[i], std::sqrt(group.weights[i] / total));
  }
  return cross_product(scaled, scaled);
}

/// The matrix that takes rows to coordinates in which `spread` is round. It must be either
/// positive definite or zero.
Matrix whitening(const Matrix& spread) {
  Eigen eigen = symmetric_eigen(spread);
  for (std::size_t k = 0; k < eigen.values.size(); ++k) {
    if (eigen.values[k] > 0) scale_by(eigen.vectors[k], 1 / std::sqrt(eigen.values[k]));
  }
  return transposed(eigen.vectors);
}

/// The clusters' mean covariance, taken halfway to a round one. Beyond a few dozen rows, a
/// cluster's size gives it no more say.
Matrix usual_spread(std::span<const Group> clusters, const std::vector<Matrix>& covariances) {
  const std::size_t d = covariances[0].rows();
  Matrix usual(d, d);
  double total = 0;
  for (std::size_t k = 0; k < clusters.size(); ++k) {
    const double say = std::min(real(clusters[k].size() - 1), 30.0);
    add_scaled(usual.values(), say, covariances[k].values());
    total += say;
  }
  scale_by(usual.values(), 0.5 / std::max(total, 1.0));
  double trace = 0;
  for (std::size_t j = 0; j < d; ++j) trace += usual[j][j];
  for (std::size_t j = 0; j < d; ++j) usual[j][j] += trace / real(d);
  return usual;
}

/// A little is added to the diagonal, so that clusters of one point each cover nothing.
BandedFactor factorised(const Matrix& covariance) {
  Banded full(covariance.rows(), covariance.rows() - 1);
  for (std::size_t a = 0; a < covariance.rows(); ++a) {
    for (std::size_t b = a; b < covariance.rows(); ++b) full(a, b) = covariance[a][b];
    full(a, a) += 1e-100;
  }
  return BandedFactor(std::move(full));
}

}  // namespace

Layout::Layout(std::span<const Group> clusters)
    : apart_(clusters.size(), clusters.size()), reach_(apart_) {
  for (const Group& group : clusters) {
    centres_.append(group.centre());
    covariances_.push_back(covariance(group, centres_[centres_.rows() - 1]));
  }
  const Matrix usual = usual_spread(clusters, covariances_);
  turn_ = whitening(usual);
  centres_ = entered(centres_);

  std::vector<double> across;
  for (std::size_t a = 0; a < size(); ++a) {
    // A cluster with few rows beside its columns borrows the usual spread.
    const double borrowed = 1 / (1 + real(clusters[a].size()) / (0.3 * real(usual.rows())));
    scale_by(covariances_[a].values(), 1 - borrowed);
    add_scaled(covariances_[a].values(), borrowed, usual.values());
    covariances_[a] = cross_product(turn_, entered(covariances_[a]));
    factors_.push_back(factorised(covariances_[a]));
    sizes_.push_back(real(clusters[a].size()));
    const std::vector<double> variances = symmetric_eigen(covariances_[a]).values;
    across.push_back(variances[std::min<std::size_t>(1, variances.size() - 1)]);

    Matrix directions = centres_;
    for (std::size_t b = 0; b < size(); ++b) {
      add_scaled(directions[b], -1, centres_[a]);
      apart_[a][b] = normalise(directions[b]);
    }
    const Matrix spread = product(directions, covariances_[a]);
    for (std::size_t b = 0; b < size(); ++b)
      reach_[a][b] = std::sqrt(kEvenReach * std::max(0.0, dot(directions[b], spread[b])));
  }
  // Clusters with no noise, or of one row each, are taken as very thin.
  thickness_ = std::max({std::sqrt(std::max(0.0, quantile(across, 0.5))),
                         1e-3 * std::ranges::max(apart_[0]) / real(size()), 1e-100});
}

double Layout::widest_gap(std::size_t a, std::size_t b) const {
  Matrix both = covariances_[a];
  add_scaled(both.values(), 1, covariances_[b].values());
  std::vector<double> step(centres_[b].begin(), centres_[b].end());
  add_scaled(step, -1, centres_[a]);
  Matrix direction(1, step);
  factorised(both).solve(direction);
  normalise(direction.values());
  const auto reach = [&](std::size_t k) {
    const Matrix spread = product(covariances_[k], direction);
    return std::sqrt(kEvenReach * std::max(0.0, dot(direction.values(), spread.values())));
  };
  return std::max(gap(a, b), dot(step, direction.values()) - (reach(a) + reach(b)));
}

// The centre and the reach both vary. For normal rows, their variances add up to this share.
double Layout::gap_error(std::size_t a, std::size_t b) const {
  constexpr double kShare = 1 / kEvenReach + 0.5;
  return std::sqrt(kShare * (square(reach_[a][b]) / sizes_[a] + square(reach_[b][a]) / sizes_[b]));
}

double Layout::deviations(Point point, std::size_t cluster) const {
  const std::vector<double> offset = difference(point, centres_[cluster]);
  Matrix solved(1, offset);
  factors_[cluster].solve(solved);
  return std::sqrt(dot(offset, solved.values()));
}

}  // namespace midline
