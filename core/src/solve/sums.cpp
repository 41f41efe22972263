#include "solve/sums.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace midline {
namespace {

/// The landmarks move the edges of a window, so rows beyond one must not drag it along the tree.
void pull_across(const Path& tree, Place place, std::span<double> residual) {
  if (std::abs(place.tau) < 1) return;
  std::vector<double> tangent(residual.size());
  tree.tangent(place, tangent);
  add_scaled(residual, -dot(residual, tangent), tangent);
}

}  // namespace

void Sums::merge(const Sums& other) {
  add_scaled(powers, 1, other.powers);
  add_scaled(moments, 1, other.moments);
  ends.merge(other.ends);
  weight += other.weight;
  loss += other.loss;
  squares += other.squares;
}

void Sums::add(const Path& path, const EndRule& rule, std::span<const Foot> feet,
               std::span<double> residuals, std::span<const double> weights,
               std::span<const double> cutoffs) {
  const std::size_t d = path.dimensions();
  const bool tree = path.skeleton() != nullptr;
  std::array<double, 256> pulls;  // written before it is read
  for (std::size_t first = 0; first < feet.size(); first += pulls.size()) {
    const std::size_t count = std::min(pulls.size(), feet.size() - first);
    std::array<double, 3> totals{};
    for (std::size_t k = 0, i = first; k < count; ++k, ++i) {
      const double w = weights.empty() ? 1 : weights[i];
      const double squared = feet[i].squared_distance;
      pulls[k] = 0;
      if (w == 0 || std::isnan(squared)) continue;
      const Pull pull = robust_pull(squared, cutoffs[i]);
      pulls[k] = w * pull.weight;
      totals[0] += w;
      totals[1] += w * pull.loss;
      totals[2] += w * squared;
      if (tree) {
        pull_across(path, feet[i].place, residuals.subspan(i * d, d));
      } else if (!path.closed()) {
        rule.count(feet[i], residuals.subspan(i * d, d), cutoffs[i], ends);
      }
    }
    weight += totals[0];
    loss += totals[1];
    squares += totals[2];
    kernels().accumulate(&feet[first], &residuals[first * d], pulls.data(), count, d, powers.data(),
                         moments.data());
  }
}

}  // namespace midline
