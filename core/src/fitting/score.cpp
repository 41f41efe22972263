#include "fitting/score.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "fitting/noise.hpp"
#include "fitting/sums.hpp"
#include "geometry/roughness.hpp"

namespace midline {
namespace {

/// The density of the inliers' positions, from a window about each row that is at least `reach`
/// rows and one noise width to each side. It follows a tight blob and a sparse tail alike.
class PositionDensity {
 public:
  PositionDensity(std::span<const double> positions, std::span<const double> weights,
                  const Path& path, std::size_t reach)
      : reach_(reach), total_(sum(weights)) {
    const int laps = path.closed() ? 1 : 0;
    for (int lap = -laps; lap <= laps; ++lap) {
      if (lap == 0) rank_ = low_ = high_ = positions_.size();
      for (std::size_t i = 0; i < positions.size(); ++i) {
        if (weights[i] == 0) continue;
        positions_.push_back(positions[i] + lap * path.length());
        before_.push_back(before_.back() + weights[i]);
      }
    }
  }

  /// For each row in turn. Its own weight is left out.
  double next(double position, double own_weight, double width) {
    const std::size_t last = positions_.size() - 1;
    const std::size_t rank = std::min(rank_, last);
    if (own_weight > 0) ++rank_;
    const double from = std::min(positions_[rank - std::min(rank, reach_)], position - width);
    const double to = std::max(positions_[std::min(rank + reach_, last)], position + width);
    while (low_ > 0 && positions_[low_ - 1] >= from) --low_;
    while (positions_[low_] < from) ++low_;
    while (high_ < last && positions_[high_ + 1] <= to) ++high_;
    while (positions_[high_] > to) --high_;
    return std::max(before_[high_ + 1] - before_[low_] - own_weight, 1e-9 * total_) /
           (total_ * (to - from));
  }

 private:
  std::size_t reach_;
  double total_;
  std::vector<double> positions_;
  std::vector<double> before_ = {0};
  std::size_t rank_ = 0;
  std::size_t low_ = 0;
  std::size_t high_ = 0;
};

/// A curve that winds about inside a thick cloud can model its lumps well, but gives no useful
/// order. So bends that are tight beside the cloud's width are charged for, in each direction that
/// the curve makes use of. The charge falls more slowly with the number of rows than a fixed one
/// would, since more rows only make the lumps easier to see.
double charge_for_bends(const Cloud& cloud, const Path& path, const Placement& placed,
                        const Residuals& rows) {
  const std::size_t d = cloud.points.cols();
  std::vector<double> spread(d);
  std::vector<double> scatter(d);
  for (std::size_t k = 0; k < rows.weights.size(); ++k) {
    for (std::size_t j = 0; j < d; ++j) {
      spread[j] += rows.weights[k] * square(cloud.points[placed.order[k]][j]);
      scatter[j] += rows.weights[k] * square(rows.across[k][j]);
    }
  }
  const double total = sum(rows.weights);
  double directions = 0;
  double squared_width = 0;
  for (std::size_t j = 0; j < d; ++j) {
    const double explained = scatter[j] < spread[j] ? 1 - scatter[j] / spread[j] : 0;
    directions += explained;
    squared_width += explained * scatter[j] / total;
  }
  return 0.9 * std::max(1.0, directions - 1) * tight_turning(path, std::sqrt(squared_width)) /
         std::sqrt(cloud.evidence);
}

/// The density of positions gives an empty stretch no weight, so a curve could cross one at almost
/// no cost: to reach a few outliers, or to close the mouth of a ring. So each step between inliers
/// is charged for how far it exceeds the steps beside it.
double charge_for_gaps(std::span<const double> positions, const Residuals& rows, const Noise& noise,
                       double length) {
  std::vector<double> steps;
  std::vector<double> widths;
  double last = kNaN;
  for (std::size_t k = 0; k < positions.size(); ++k) {
    if (rows.weights[k] == 0) continue;
    if (!std::isnan(last)) {
      steps.push_back(positions[k] - last);
      widths.push_back(noise.width[k]);
    }
    last = positions[k];
  }
  if (rows.closed && !steps.empty()) {
    steps.push_back(length - sum(steps));
    widths.push_back(widths.back());
  }
  constexpr std::size_t kBeside = 4;
  double total = 0;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    if (steps[k] <= 2 * widths[k]) continue;
    const std::size_t from = k - std::min(k, kBeside);
    const std::size_t count = std::min(k + kBeside + 1, steps.size()) - from;
    const double beside =
        (sum(std::span(steps).subspan(from, count)) - steps[k]) / std::max(1.0, real(count - 1));
    total += std::log(std::max(1.0, steps[k] / (2 * std::max(beside, widths[k]))));
  }
  return 5 * total;
}

}  // namespace

double surprise(const Cloud& cloud, const Path& path, const Placement& placed,
                std::span<const double> cutoffs, const Leverage& leverage) {
  const std::size_t n = cloud.points.rows();
  const std::size_t d = cloud.points.cols();
  Residuals rows{select_rows(placed.residuals, placed.order), Matrix(n, d), std::vector<double>(n),
                 path.closed()};
  std::vector<double> stretch(n);
  std::vector<double> acceleration(d);
  for (std::size_t k = 0; k < n; ++k) {
    const std::size_t i = placed.order[k];
    const Place place = placed.feet[i].place;
    const Pull pull = robust_pull(placed.feet[i].squared_distance, cutoffs[i]);
    rows.weights[k] = pull.weight == 1 ? cloud.weights[i] : 0;
    path.velocity(place, rows.tangents[k]);
    const double speed = normalise(rows.tangents[k]);
    // Outside a bend, a step along the curve sweeps more room than inside it.
    path.acceleration(place, acceleration);
    stretch[k] = std::max(0.5, 1 - dot(acceleration, rows.across[k]) / (speed * speed));
    scale_by(rows.across[k],
             1 / std::max(0.05, 1 - pull.weight * cloud.weights[i] * leverage.at(place)));
  }
  const double total = sum(cloud.weights);
  const double inlying = sum(rows.weights);
  if (!(inlying > 0)) return kInfinity;

  const auto reach = static_cast<std::size_t>(std::max(3.0, 0.5 * std::sqrt(real(n))));
  const Noise noise = fit_noise(rows, reach, cloud.noise_floor);
  const std::vector<double> positions = select(placed.positions, placed.order);
  PositionDensity density(positions, rows.weights, path, reach);
  const double outlying = std::clamp(1 - inlying / total, 0.25 / real(n), 0.9);
  const double log_odds = std::log(outlying / (1 - outlying));

  double log_likelihood = 0;
  for (std::size_t k = 0; k < n; ++k) {
    const std::size_t i = placed.order[k];
    const double on_curve =
        noise.log_density[k] +
        std::log(density.next(positions[k], rows.weights[k], noise.width[k]) / stretch[k]);
    const double off_curve = cloud.log_background[i] + log_odds;
    const double apart = std::abs(on_curve - off_curve);
    log_likelihood += cloud.weights[i] * (std::max(on_curve, off_curve) +
                                          (apart < 7 ? std::log(1 + std::exp(-apart)) : 0));
  }
  const double result = -log_likelihood / total - std::log(1 - outlying) +
                        charge_for_bends(cloud, path, placed, rows) +
                        charge_for_gaps(positions, rows, noise, path.length()) / cloud.evidence;
  if (std::isnan(result)) return kInfinity;
  return result;
}

// Akaike's charge, for each direction across the curve.
double charge_per_df(const Cloud& cloud) {
  return std::max(1.0, real(cloud.points.cols()) - 1) / cloud.evidence;
}

}  // namespace midline
