#include "midline/profile.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "midline/limits.hpp"
#include "model/curve_geometry.hpp"
#include "support/require.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

constexpr double kHeld = 0.95;
constexpr std::size_t kFewestSteps = 200;
/// The band is measured on at least this many rows, or twice the root of their number.
constexpr double kFewestRows = 30;

/// The rows, sorted into equal cells along the curve.
class Cells {
 public:
  Cells(const Curve& curve, std::span<const double> position, std::span<const double> distance,
        std::span<const double> weights, std::size_t count)
      : closed_(curve.closed()), first_(count + 1), weight_(count + 1) {
    const std::vector<double>& cutoff = curve.geometry().cutoff;
    const auto each_inlier = [&](const auto& visit) {
      for (std::size_t i = 0; i < position.size(); ++i) {
        const double share = position[i] / curve.length();
        const double weight = weights.empty() ? 1 : weights[i];
        if (!(weight > 0) || std::isnan(share) || std::isnan(distance[i])) continue;
        if (cutoff.empty() || distance[i] <= interpolate(cutoff, share))
          visit(cell(share * real(count), count), distance[i], weight);
      }
    };
    each_inlier([&](std::size_t k, double, double weight) {
      ++first_[k + 1];
      weight_[k + 1] += weight;
    });
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    std::partial_sum(weight_.begin(), weight_.end(), weight_.begin());
    distances_.resize(first_.back());
    std::vector<std::size_t> next = first_;
    each_inlier([&](std::size_t k, double value, double) { distances_[next[k]++] = value; });
  }

  /// The width, and the weight for each cell, among the rows nearest to the start of a cell.
  [[nodiscard]] std::pair<double, double> about(std::size_t edge) const {
    if (distances_.empty()) return {kNaN, 0};
    const auto count = std::ssize(first_) - 1;
    const double wanted = std::min(real(distances_.size()),
                                   std::max(kFewestRows, 2 * std::sqrt(real(distances_.size()))));
    auto low = static_cast<std::ptrdiff_t>(edge);
    auto high = low;
    while (high - low < count &&
           (low == high || up_to(first_, high) - up_to(first_, low) < wanted)) {
      if (closed_ || low > 0) --low;
      if (closed_ || high < count) ++high;
    }
    std::vector<double> near;
    const auto size = std::ssize(distances_);
    for (auto k = std::lround(up_to(first_, low)); k < std::lround(up_to(first_, high)); ++k)
      near.push_back(distances_[static_cast<std::size_t>((k + size) % size)]);
    return {2 * quantile(near, kHeld),
            (up_to(weight_, high) - up_to(weight_, low)) / static_cast<double>(high - low)};
  }

 private:
  /// A running total, which on a loop runs on past both ends.
  template <typename Value>
  static double up_to(const std::vector<Value>& totals, std::ptrdiff_t edge) {
    const auto count = std::ssize(totals) - 1;
    const std::ptrdiff_t laps = (edge + count) / count - 1;
    return static_cast<double>(totals[static_cast<std::size_t>(edge - laps * count)]) +
           static_cast<double>(laps) * static_cast<double>(totals.back());
  }

  bool closed_;
  std::vector<std::size_t> first_;
  std::vector<double> weight_;
  std::vector<double> distances_;
};

}  // namespace

Profile profile(const Curve& curve, std::span<const double> position,
                std::span<const double> distance, std::span<const double> weights,
                std::size_t count) {
  require(
      distance.size() == position.size() && (weights.empty() || weights.size() == position.size()),
      "each row needs a position, a distance and, if any has one, a weight.");
  constexpr std::size_t kMost = limits::kVertices / 10;
  require(count != 1 && count <= kMost, "count", "must be from 2 to " + with_commas(kMost) + ".");
  const std::size_t steps =
      count > 0 ? count - 1
                : std::clamp(4 * curve.geometry().index.path().pieces(), kFewestSteps, kMost);
  const Cells cells(curve, position, distance, weights, steps);
  Profile result;
  for (std::size_t k = 0; k <= steps; ++k) {
    result.position.push_back(curve.length() * (real(k) / real(steps)));
    const auto [width, per_cell] = cells.about(k);
    result.width.push_back(width);
    result.density.push_back(per_cell * real(steps) / curve.length());
  }
  result.points = curve.at(result.position);
  result.curvature = curve.curvature(result.position);
  return result;
}

}  // namespace midline
