#include "solve/landmarks.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/blur.hpp"

namespace midline {
namespace {

/// Two curves that share out the normal rows of one stem settle this many standard deviations
/// apart, so only more shows a fork.
constexpr double kApartInDeviations = 1.6;
/// Lineages need this long to draw apart. At 0.4 the forks of benchmarks/trees.py come late, and
/// their branches sidestep.
constexpr double kLeadInBandwidths = 0.7;
/// No step shortens a lineage to less than this share of its length.
constexpr double kLeastKept = 0.2;

/// For each group, how far from the root its rows lie, in rising order. A row beyond its window
/// counts where the window would have it if it went straight on. Strays are left out.
std::vector<std::vector<double>> depths_by_group(const Estimate& tree, const Setting& setting) {
  const Path& path = tree.path();
  const std::vector<double> depths = row_depths(path, tree.placed);
  std::vector<double> tangent(path.dimensions());
  std::vector<std::vector<double>> result(setting.groups.size() - 1);
  for (std::size_t k = 0; k < result.size(); ++k) {
    for (std::size_t i = setting.groups[k]; i < setting.groups[k + 1]; ++i) {
      const auto& [place, squared] = tree.placed.feet[i];
      double past = 0;
      if (std::abs(place.tau) == 1) {
        path.tangent(place, tangent);
        past = dot(tree.placed.residuals[i], tangent);
      }
      if (squared - square(past) <= square(tree.cutoffs[i])) result[k].push_back(depths[i] + past);
    }
    std::ranges::sort(result[k]);
  }
  return result;
}

/// The first or the last of a group's rows that lies with the rest.
double outermost(std::span<const double> rising, bool last) {
  const double middle = interpolate(rising, 0.5);
  const double fence = middle + 3 * (interpolate(rising, last ? 0.85 : 0.15) - middle);
  if (last) return *(std::ranges::upper_bound(rising, std::max(fence, middle)) - 1);
  return *std::ranges::lower_bound(rising, std::min(fence, middle));
}

/// Where two lineages are first farther apart than the scatter of the rows could hide, or `latest`.
double separation(const Estimate& tree, const Outline& outline, std::array<std::size_t, 2> pair,
                  double blur, double earliest, double latest) {
  const Path& one = outline.paths[pair[0]];
  const Run& run = tree.path().skeleton()->lineages[pair[0]];
  const double stride = one.length() / real(4 * one.pieces());
  double position = earliest;
  for (; position < std::min(latest, one.length()); position += stride) {
    const Place place = one.place(position);
    const double scatter = blur * tree.tube.at(tree.path(), {run[place.piece], place.tau});
    if (squared_distance(one.extended_point(position),
                         outline.paths[pair[1]].extended_point(position)) >
        square(std::max(kApartInDeviations * scatter, stride)))
      break;
  }
  return std::min(position, latest);
}

/// A fork goes `lead` before its lineages draw apart. Rows that want an earlier one open the curves
/// quickly, which moves it back. Otherwise it moves on, as far as the end of the last shared group.
void place_forks(Outline& outline, const Estimate& tree,
                 const std::vector<std::vector<double>>& depths, double lead) {
  const double blur = measure_blur(tree.path(), tree.placed, tree.cutoffs);
  const Routes& routes = outline.routes;
  const std::vector<double>& middles = outline.middles;
  outline.forks.assign(middles.size(), kInfinity);
  std::vector<std::array<std::size_t, 2>> met;
  for (std::size_t a = 0; a < routes.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const std::size_t stage = parting(routes[a], routes[b]);
      const std::array next = {routes[a][stage + 1], routes[b][stage + 1]};
      if (std::ranges::count(met, next) > 0) continue;
      met.push_back(next);
      const std::size_t k = routes[a][stage];
      const double earliest = stage == 0 ? 0 : middles[routes[a][stage - 1]];
      const double latest =
          std::min({middles[next[0]], middles[next[1]], interpolate(depths[k], 0.95) + lead});
      const double parted =
          separation(tree, outline, {a, b}, blur, std::max(earliest, 0.0), latest);
      outline.forks[k] = std::min(outline.forks[k], std::max(earliest, parted - lead));
    }
  }
}

}  // namespace

Outline landmarks(const Estimate& tree, const Setting& setting, double bandwidth) {
  const Skeleton& skeleton = *tree.path().skeleton();
  const std::vector<std::vector<double>> depths = depths_by_group(tree, setting);
  Outline outline{.routes = skeleton.routes, .apart = !setting.pins.start.empty()};
  if (!outline.apart) outline.start = outermost(depths[skeleton.routes[0][0]], false);
  outline.middles.resize(depths.size());
  for (std::size_t a = 0; a < skeleton.routes.size(); ++a) {
    const Path& path = outline.paths.emplace_back(tree.path().along(skeleton.lineages[a]));
    double passed = outline.start;
    for (const std::size_t k : skeleton.routes[a])
      passed = outline.middles[k] = std::max(passed, interpolate(depths[k], 0.5));
    outline.ends.push_back(std::max({outermost(depths[skeleton.routes[a].back()], true), passed,
                                     outline.start + kLeastKept * path.length()}));
  }
  place_forks(outline, tree, depths,
              std::min(kLeadInBandwidths * bandwidth, outline.longest() / 10));
  return outline;
}

Outline carried(Outline outline, const Path& moved) {
  const Outline before = outline;
  // The first lineage through a group has the last word on it.
  for (std::size_t a = before.paths.size(); a-- > 0;) {
    outline.paths[a] = moved.along(moved.skeleton()->lineages[a]);
    const auto carry = [&](double position) {
      return std::isinf(position) ? position : carried(before.paths[a], outline.paths[a], position);
    };
    if (!outline.apart) outline.start = carry(before.start);
    outline.ends[a] = carry(before.ends[a]);
    for (const std::size_t k : before.routes[a]) {
      outline.middles[k] = carry(before.middles[k]);
      outline.forks[k] = carry(before.forks[k]);
    }
  }
  return outline;
}

}  // namespace midline
