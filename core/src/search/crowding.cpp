#include "search/crowding.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace midline {
namespace {

/// A row begins to count when it has come this share of the way from its foot to where another part
/// of the curve is as near.
constexpr double kCrowdedFrom = 0.4;

}  // namespace

// Each row is pushed out along its residual. If its nearest point is then another one, the chord
// between the two says how far the row had come.
Crowding measure_crowding(const Estimate& estimate, const SearchSample& sample,
                          std::span<const double> leverage) {
  if (estimate.shape.straight()) return {};
  const Placement& placed = estimate.placed;
  Matrix pushed = sample.points();
  for (std::size_t i = 0; i < pushed.rows(); ++i)
    add_scaled(pushed[i], left_out(leverage[i]) / kCrowdedFrom - 1, placed.residuals[i]);
  std::vector<Foot> feet(pushed.rows());
  Projector(estimate.shape.index).project(pushed.values(), feet);

  const std::vector<double> in_order = select(placed.positions, placed.order);
  const auto rank = [&](double position) {
    return static_cast<double>(std::ranges::lower_bound(in_order, position) - in_order.begin()) /
           real(in_order.size());
  };
  Crowding crowding;
  double total = 0;
  for (std::size_t i = 0; i < pushed.rows(); ++i) {
    if (!estimate.inlier(i)) continue;
    total += sample.weights()[i];
    const double factor = left_out(leverage[i]) / kCrowdedFrom;
    if (feet[i].squared_distance >= 0.999 * square(factor) * placed.feet[i].squared_distance)
      continue;
    const std::span<double> back = pushed[i];  // becomes the chord from the new foot to the old
    add_scaled(back, -factor, placed.residuals[i]);
    const double come =
        -2 * left_out(leverage[i]) * dot(placed.residuals[i], back) / dot(back, back);
    const double counted =
        sample.weights()[i] * std::clamp((come - kCrowdedFrom) / (1 - kCrowdedFrom), 0.0, 1.0);
    const double between =
        std::abs(rank(estimate.path().rough_position(feet[i].place)) - rank(placed.positions[i]));
    crowding.share += counted;
    crowding.harm +=
        counted * (estimate.path().closed() ? std::min(between, 1 - between) : between);
  }
  return total > 0 ? Crowding{crowding.share / total, crowding.harm / total} : crowding;
}

double share_of_leaps(const Estimate& estimate) {
  constexpr std::size_t kPlaces = 512;
  constexpr std::size_t kStride = 4;
  constexpr double kTimes = 3;
  const Path& path = estimate.path();
  const std::vector<double> rows = select(estimate.placed.positions, estimate.placed.order);
  const Matrix places = path.evenly_spaced(kPlaces);
  const double step = path.length() / real(path.closed() ? kPlaces : kPlaces - 1);
  double leaps = 0;
  for (std::size_t a = 0; a < kPlaces; a += kStride) {
    const auto next = std::lower_bound(rows.begin() + 1, rows.end() - 1, real(a) * step);
    const double reach = kTimes * (*next - *(next - 1));
    for (std::size_t b = 0; b < kPlaces; ++b) {
      const double apart = (real(a) - real(b)) * step;
      const double along = path.closed() ? std::remainder(apart, path.length()) : apart;
      if (squared_distance(places[a], places[b]) >= std::min(square(reach), square(along / kTimes)))
        continue;
      ++leaps;
      break;
    }
  }
  return leaps * kStride / kPlaces;
}

}  // namespace midline
