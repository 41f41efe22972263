#include "search/thickness.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "data/eigen.hpp"
#include "model/positions.hpp"

namespace midline {
namespace {

/// Half of the curve lies in steps between rows that are longer than this.
double usual_step(const Placement& placed) {
  const std::vector<double> steps = steps_between(select(placed.positions, placed.order));
  double left = sum(steps) / 2;
  for (const std::size_t k : sorted_order(steps)) {
    if ((left -= steps[k]) <= 0) return steps[k];
  }
  return 0;
}

/// Each row's weight, times the length that it has to itself. That is capped, or a few stragglers
/// would count for more than all the rest.
std::vector<double> even_weights(const SearchSample& sample, const Route& holder) {
  std::vector<double> weights(sample.weights().begin(), sample.weights().end());
  constexpr double kRoomiest = 0.93;
  std::vector<double> rooms;
  for (std::size_t i = 0; i < sample.neighbours.size(); ++i) {
    if (holder.estimate.inlier(i)) rooms.push_back(sample.neighbours[i].back().length);
  }
  const double most = rooms.empty() ? 0 : quantile(rooms, kRoomiest);
  for (std::size_t i = 0; most > 0 && i < weights.size(); ++i)
    weights[i] *= std::min(most, sample.neighbours[i].back().length);
  return weights;
}

}  // namespace

double thickness(const Route& route, const Route& holder, std::span<const double> weights) {
  Matrix residuals = route.estimate.placed.residuals;
  double total = 0;
  for (std::size_t i = 0; i < residuals.rows(); ++i) {
    const double weight = holder.estimate.inlier(i) ? weights[i] : 0;
    scale_by(residuals[i], std::sqrt(weight));
    total += weight;
  }
  const double widest = symmetric_eigen(cross_product(residuals, residuals)).values[0];
  return widest > 0 ? std::sqrt(widest / total) * left_out(route.df / real(residuals.rows())) : 0;
}

std::vector<double> thinnings(const Route& route, std::span<const Route* const> rivals,
                              const SearchSample& sample) {
  const std::vector<double> weights = even_weights(sample, route);
  const auto shown = [&](const Route& each) {
    return std::hypot(thickness(each, route, weights), sample.likelihood.noise_floor(),
                      usual_step(each.estimate.placed) / std::sqrt(12.0));
  };
  const double own = shown(route);
  std::vector<double> ratios;
  for (const Route* rival : rivals) ratios.push_back(shown(*rival) / own);
  return ratios;
}

double serial_correlation(const Estimate& estimate) {
  const Placement& placed = estimate.placed;
  const std::vector<std::size_t> rows = estimate.inliers();
  double products = 0;
  double squares = 0;
  for (std::size_t k = 1; k < rows.size(); ++k) {
    products += dot(placed.residuals[rows[k - 1]], placed.residuals[rows[k]]);
    squares += placed.feet[rows[k]].squared_distance;
  }
  return squares > 0 ? products / squares : 0;
}

}  // namespace midline
