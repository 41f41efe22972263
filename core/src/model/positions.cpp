#include "model/positions.hpp"

#include <algorithm>
#include <cmath>

#include "support/numeric.hpp"

namespace midline {

std::vector<double> position_density(std::span<const double> positions,
                                     std::span<const double> weights,
                                     std::span<const double> widths, const Path& path,
                                     std::size_t reach) {
  // The inliers, with a lap before and after on a loop, and the weight before each.
  std::vector<double> at;
  std::vector<double> before = {0};
  std::size_t passed = 0;
  const int laps = path.closed() ? 1 : 0;
  for (int lap = -laps; lap <= laps; ++lap) {
    if (lap == 0) passed = at.size();
    for (std::size_t i = 0; i < positions.size(); ++i) {
      if (weights[i] == 0) continue;
      at.push_back(positions[i] + lap * path.length());
      before.push_back(before.back() + weights[i]);
    }
  }

  const double total = sum(weights);
  const std::size_t last = at.size() - 1;
  std::vector<double> density(positions.size());
  for (std::size_t i = 0, low = passed, high = passed; i < positions.size(); ++i) {
    const std::size_t rank = std::min(passed, last);
    if (weights[i] > 0) ++passed;
    const double from = std::min(at[rank - std::min(rank, reach)], positions[i] - widths[i]);
    const double to = std::max(at[std::min(rank + reach, last)], positions[i] + widths[i]);
    while (low > 0 && at[low - 1] >= from) --low;
    while (at[low] < from) ++low;
    while (high < last && at[high + 1] <= to) ++high;
    while (at[high] > to) --high;
    density[i] =
        std::max(before[high + 1] - before[low] - weights[i], 1e-9 * total) / (total * (to - from));
  }
  return density;
}

std::vector<double> steps_between(std::span<const double> positions, double length) {
  std::vector<double> steps;
  for (std::size_t k = 1; k < positions.size(); ++k)
    steps.push_back(positions[k] - positions[k - 1]);
  if (length > 0 && !positions.empty())
    steps.push_back(positions.front() + length - positions.back());
  return steps;
}

double charge_for_gaps(std::span<const double> positions, std::span<const double> weights,
                       std::span<const double> noise, const Path& path) {
  // With none, the corpus's bus route grows 3% longer on detours to stray fixes. With twice this,
  // sparse sines lose their tips.
  constexpr double kChargePerLog = 2.5;
  constexpr std::size_t kBeside = 4;
  std::vector<std::size_t> inliers;
  for (std::size_t k = 0; k < positions.size(); ++k) {
    if (weights[k] > 0) inliers.push_back(k);
  }
  const std::vector<double> steps =
      steps_between(select(positions, inliers), path.closed() ? path.length() : 0);
  std::vector<double> widths = select(noise, inliers);
  // Each step has the width of the row that it leads to.
  std::rotate(widths.begin(), widths.begin() + 1, widths.end());
  double total = 0;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    if (steps[k] <= 2 * widths[k]) continue;
    const std::size_t from = k - std::min(k, kBeside);
    const std::size_t count = std::min(k + kBeside + 1, steps.size()) - from;
    const double beside =
        (sum(std::span(steps).subspan(from, count)) - steps[k]) / std::max(1.0, real(count - 1));
    total += std::log(std::max(1.0, steps[k] / (2 * std::max(beside, widths[k]))));
  }
  return kChargePerLog * total;
}

}  // namespace midline
