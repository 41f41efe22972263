#include "model/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "data/eigen.hpp"
#include "support/numeric.hpp"
#include "support/special.hpp"

namespace midline {
namespace {

/// Tails this heavy let a row near the cutoff count without deciding the size of the noise.
constexpr double kTailDf = 8;

/// For each row, the sum of `values` over the rows within `reach` of it, less its own. Each window
/// is the tail of one block plus the head of the next: differences of one running sum would lose a
/// tight stretch that follows a wide one.
std::vector<double> neighbour_sums(const std::vector<double>& values, std::size_t reach,
                                   bool closed) {
  const std::size_t n = values.size();
  reach = std::max<std::size_t>(1, std::min(reach, closed ? (n - 1) / 2 : n));
  std::vector<double> tail((n / reach + 4) * reach);
  std::copy(values.begin(), values.end(), &tail[reach]);
  for (std::size_t k = 0; k < reach && closed; ++k) {
    tail[k] = values[n - reach + k];
    tail[reach + n + k] = values[k];
  }
  std::vector<double> head(tail.size());
  for (std::size_t block = 0; block < tail.size(); block += reach) {
    for (std::size_t k = 1; k < reach; ++k)
      head[block + k] = head[block + k - 1] + tail[block + k - 1];
    for (std::size_t k = reach - 1; k-- > 0;) tail[block + k] += tail[block + k + 1];
  }
  std::vector<double> sums(n);
  for (std::size_t i = 0; i < n; ++i)
    sums[i] = tail[i] + head[i + reach] + tail[i + reach + 1] + head[i + 2 * reach + 1];
  return sums;
}

/// Expectation-maximisation. Projection has hidden the part of each row's noise that lay along the
/// curve, so that part is treated as missing.
class NoiseFit {
 public:
  NoiseFit(const Residuals& rows, std::size_t reach, double floor)
      : rows_(rows),
        n_(rows.across.rows()),
        d_(rows.across.cols()),
        freedom_(std::max(1.0, real(d_) - 1)),
        reach_(reach),
        floor_(floor),
        total_(sum(rows.weights)),
        nearby_weight_(neighbour_sums(rows.weights, reach, rows.closed)),
        size_(n_),
        trust_(n_, 1.0),
        energy_(n_),
        slip_(n_),
        along_(n_, 1.0) {
    for (std::size_t i = 0; i < n_; ++i) energy_[i] = dot(rows.across[i], rows.across[i]);
    update_sizes();
  }

  void iterate() {
    update_shape();
    update_sizes();
  }

  [[nodiscard]] Noise result() const {
    const double constant = log_gamma((kTailDf + freedom_) / 2) - log_gamma(kTailDf / 2) -
                            freedom_ / 2 * std::log(kTailDf * std::numbers::pi);
    Noise noise{std::vector<double>(n_), std::vector<double>(n_)};
    for (std::size_t i = 0; i < n_; ++i) {
      noise.width[i] = std::sqrt(size_[i] / along_[i]);
      noise.log_density[i] =
          constant - (std::log(along_[i]) + freedom_ * std::log(size_[i]) +
                      (kTailDf + freedom_) * std::log(1 + energy_[i] / (size_[i] * kTailDf))) /
                         2;
    }
    return noise;
  }

 private:
  void update_sizes() {
    std::vector<double> weighted(n_);
    for (std::size_t i = 0; i < n_; ++i)
      weighted[i] = rows_.weights[i] * trust_[i] * energy_[i] / freedom_;
    const std::vector<double> nearby = neighbour_sums(weighted, reach_, rows_.closed);
    const double overall = sum(weighted) / total_;
    for (std::size_t i = 0; i < n_; ++i) {
      size_[i] =
          (nearby_weight_[i] > 0 ? nearby[i] / nearby_weight_[i] : overall) + floor_ * floor_;
      trust_[i] = (kTailDf + freedom_) / (kTailDf + energy_[i] / size_[i]);
    }
  }

  /// The covariance, scaled to a determinant of 1.
  void update_shape() {
    Matrix spread(2 * n_, d_);
    for (std::size_t i = 0; i < n_; ++i) {
      const double share = rows_.weights[i] / total_;
      const double seen = std::sqrt(share * trust_[i] / size_[i]);
      const double hidden = std::sqrt(share / along_[i]);
      for (std::size_t j = 0; j < d_; ++j) {
        spread[2 * i][j] = seen * (rows_.across[i][j] - slip_[i] * rows_.tangents[i][j]);
        spread[2 * i + 1][j] = hidden * rows_.tangents[i][j];
      }
    }
    Eigen eigen = symmetric_eigen(cross_product(spread, spread));
    // Few rows cannot tell many directions apart, so the variances are drawn towards their mean.
    const double prior = sum(eigen.values) / real(d_) * std::max(1.0 * real(d_) / real(n_), 1e-3);
    double log_determinant = 0;
    for (double& value : eigen.values) log_determinant += std::log(value += prior);
    const double typical = std::exp(log_determinant / real(d_));
    for (std::size_t k = 0; k < d_; ++k)
      scale_by(eigen.vectors[k], std::sqrt(typical / eigen.values[k]));

    const Matrix whiten = transposed(eigen.vectors);
    const Matrix across = product(rows_.across, whiten);
    const Matrix tangents = product(rows_.tangents, whiten);
    for (std::size_t i = 0; i < n_; ++i) {
      along_[i] = std::max(dot(tangents[i], tangents[i]), 1e-12);
      // Beyond an end the residual itself has a part along the curve, which must still count.
      const double beyond = dot(rows_.across[i], rows_.tangents[i]);
      slip_[i] = dot(tangents[i], across[i]) / along_[i] - beyond;
      energy_[i] = 0;
      for (std::size_t j = 0; j < d_; ++j)
        energy_[i] += square(across[i][j] - slip_[i] * tangents[i][j]);
    }
  }

  const Residuals& rows_;
  std::size_t n_;
  std::size_t d_;
  double freedom_;
  std::size_t reach_;
  double floor_;
  double total_;
  std::vector<double> nearby_weight_;
  std::vector<double> size_;    // the local factor of the covariance
  std::vector<double> trust_;   // the weight that the heavy tails leave to a row
  std::vector<double> energy_;  // its squared Mahalanobis distance from the tangent line
  std::vector<double> slip_;    // where on that line it is nearest, in that sense
  std::vector<double> along_;   // the tangent's squared Mahalanobis length
};

}  // namespace

Noise fit_noise(const Residuals& rows, std::size_t reach, double floor) {
  NoiseFit fit(rows, reach, floor);
  for (int round = 0; round < 2; ++round) fit.iterate();
  return fit.result();
}

}  // namespace midline
