#include "lineages/layout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/eigen.hpp"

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

}  // namespace

Layout::Layout(std::span<const Group> clusters)
    : apart_(clusters.size(), clusters.size()), reach_(apart_) {
  for (const Group& group : clusters) {
    centres_.append(group.centre());
    covariances_.push_back(covariance(group, centres_[centres_.rows() - 1]));
  }
  const Matrix usual = usual_spread(clusters, covariances_);
  const Matrix turn = whitening(usual);
  centres_ = product(centres_, turn);

  for (std::size_t a = 0; a < size(); ++a) {
    // A cluster with few rows beside its columns borrows the usual spread.
    const double borrowed = 1 / (1 + real(clusters[a].size()) / (0.3 * real(usual.rows())));
    scale_by(covariances_[a].values(), 1 - borrowed);
    add_scaled(covariances_[a].values(), borrowed, usual.values());
    covariances_[a] = cross_product(turn, product(covariances_[a], turn));

    Matrix directions = centres_;
    for (std::size_t b = 0; b < size(); ++b) {
      add_scaled(directions[b], -1, centres_[a]);
      apart_[a][b] = normalise(directions[b]);
    }
    const Matrix spread = product(directions, covariances_[a]);
    for (std::size_t b = 0; b < size(); ++b)
      reach_[a][b] = std::sqrt(kEvenReach * std::max(0.0, dot(directions[b], spread[b])));
  }
}

bool Layout::covers(Point point, double slack) const {
  Matrix direction(1, point.size());
  for (std::size_t k = 0; k < size(); ++k) {
    assign(direction[0], point);
    add_scaled(direction[0], -1, centres_[k]);
    const double distance = normalise(direction[0]);
    const double variance = dot(direction[0], product(direction, covariances_[k])[0]);
    if (square(distance) <= square(slack) * kEvenReach * variance) return true;
  }
  return false;
}

}  // namespace midline
