#include "search/closure.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/positions.hpp"
#include "search/choice.hpp"
#include "search/thickness.hpp"

namespace midline {
namespace {

/// The ends of the open route through a loop were at most 0.17 of its length apart on the corpus.
constexpr double kWidestMouth = 0.3;
/// No gap in a loop may take more of it than this. Clumps of cells in a horseshoe leave 0.16 or
/// more, and a lap of GPS fixes with dropouts left 0.10.
constexpr double kWidestGap = 0.12;
/// The way between the ends has rows where it is within this many deviations of the curve. At 2,
/// it crosses from coil to coil of a noisy spiral.
constexpr double kTubeInDeviations = 1.5;
/// Chance leaves one ring in eight with a longer gap than `chance_gap`.
constexpr double kOverChance = 1.25;
/// A gap may be this many times the next longest, where rows are recorded unevenly.
constexpr double kOverNextGap = 1.6;

/// A loop that is this much thinner than any stiff open curve is one whatever its density. A thick
/// horseshoe with a few stragglers across its mouth thins nothing.
constexpr double kLoopThinning = 1.3;
constexpr double kLoopThinningPerCrowding = 10;
/// But not if it scores this much worse than the best open route, which it has then only smeared.
constexpr double kMostWorse = 0.5;
/// Or else every eighth of it must have this share of an even eighth, and it must have a hole: a
/// ring drawn in a filled disc has a crowding of 0.05, and in a normal cloud of 0.1.
constexpr double kLeastEvenness = 0.4;
constexpr double kMostCrowdingInARing = 0.03;

std::vector<double> inlier_positions(const Route& route) {
  return select(route.estimate.placed.positions, route.estimate.inliers());
}

/// The steps from each inlier to the next.
std::vector<double> steps_along(const Route& route) {
  return steps_between(inlier_positions(route), route.closed() ? route.length() : 0);
}

/// The longest step that would be no surprise between the last of these steps and the first.
double usual_gap(std::span<const double> steps) {
  if (steps.empty()) return 0;
  const std::size_t beside = std::min<std::size_t>(10, (steps.size() + 1) / 2);
  const double spacing = (sum(steps.first(beside)) + sum(steps.last(beside))) / real(2 * beside);
  return std::max(kOverChance * chance_gap(spacing, steps.size()),
                  kOverNextGap * std::ranges::max(steps));
}

bool is_unbroken(const Route& loop) {
  std::vector<double> steps = steps_along(loop);
  if (steps.empty()) return false;
  std::rotate(steps.begin(), std::max_element(steps.begin(), steps.end()), steps.end());
  return steps[0] < std::min(kWidestGap * loop.length(), usual_gap(std::span(steps).subspan(1)));
}

double evenness(const Route& loop) {
  constexpr std::size_t kParts = 16;
  const std::vector<double> at = inlier_positions(loop);
  std::array<double, kParts> counts{};
  for (const double position : at) ++counts[cell(position / loop.length() * kParts, kParts)];
  double least = kInfinity;
  for (std::size_t k = 0; k < kParts; ++k)
    least = std::min(least, counts[k] + counts[(k + 1) % kParts]);
  return least * kParts / (2 * real(at.size()));
}

}  // namespace

bool ends_meet(const Route& open, const SearchSample& sample) {
  const Matrix ends = mouth(open.path());
  const double apart = std::sqrt(squared_distance(ends[0], ends[1]));
  if (apart > kWidestMouth * open.length()) return false;
  // Where the way between them crosses the curve's own tube, it has rows: an end stops short at a
  // crossing. This also allows for each end's straying sideways.
  const double usual = open.estimate.width() / std::sqrt(std::max(1.0, real(ends.cols()) - 1));
  const double tube =
      kTubeInDeviations * std::min(thickness(open, open, sample.weights()), 1.5 * usual);
  const std::vector<double> distances =
      apart > 0 ? distances_along(Path::through(ends, false), open.estimate.shape.index)
                : std::vector<double>{0};
  const auto outside =
      std::ranges::count_if(distances, [&](double distance) { return distance > tube; });
  return apart * static_cast<double>(outside) / real(distances.size()) <
         usual_gap(steps_along(open));
}

bool is_loop(const Route& loop, const Route& best, const std::vector<Route>& open,
             const SearchSample& sample) {
  if (is_crowded(loop) || !is_unbroken(loop)) return false;
  const double crowding = loop.crowding.share;
  return (evenness(loop) > kLeastEvenness && crowding < kMostCrowdingInARing) ||
         (loop.score < best.score + kMostWorse &&
          thinning(loop, open, sample) > kLoopThinning + kLoopThinningPerCrowding * crowding);
}

}  // namespace midline
