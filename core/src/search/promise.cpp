#include "search/promise.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace midline {
namespace {

/// An end lies in a group if that has most of the rows nearest to the end: this share of its own
/// number, up to a limit.
constexpr double kShareAtAnEnd = 0.5;
constexpr std::size_t kMostAtAnEnd = 50;

/// Every row on one lineage.
struct Along {
  std::vector<double> positions;
  std::vector<double> squared_distances;
};

Along project_on(const Path& lineage, const Matrix& points) {
  Placement placed = place_rows(points, SegmentIndex(lineage));
  Along rows{std::move(placed.positions), {}};
  for (const Foot& foot : placed.feet) rows.squared_distances.push_back(foot.squared_distance);
  return rows;
}

/// The rows that show on a lineage, in order: those of its groups, and those that it is nearest to.
std::vector<std::size_t> members(const Along& rows, std::span<const double> least,
                                 const std::vector<std::size_t>& route,
                                 std::span<const std::size_t> groups) {
  std::vector<std::size_t> found;
  for (std::size_t k = 0; k + 1 < groups.size(); ++k) {
    const bool own = std::ranges::count(route, k) > 0;
    for (std::size_t i = groups[k]; i < groups[k + 1]; ++i) {
      if (own || rows.squared_distances[i] == least[i]) found.push_back(i);
    }
  }
  std::vector<std::size_t> ordered;
  for (const std::size_t at : sorted_order(select(rows.positions, found)))
    ordered.push_back(found[at]);
  return ordered;
}

/// Whether most of the first rows of `order` are those from `begin` to `end`.
bool begins_in(std::span<const std::size_t> order, std::size_t begin, std::size_t end) {
  const std::size_t count = cell(kShareAtAnEnd * real(end - begin - 1), kMostAtAnEnd) + 1;
  const auto own = std::ranges::count_if(order.first(count),
                                         [&](std::size_t i) { return i >= begin && i < end; });
  return 2 * static_cast<std::size_t>(own) > count;
}

}  // namespace

std::vector<std::size_t> misplaced_groups(const Path& tree, const Setting& setting) {
  const Skeleton& skeleton = *tree.skeleton();
  const auto groups = setting.groups;
  std::vector<Along> lineages = setting.workers.map(skeleton.lineages.size(), [&](std::size_t a) {
    return project_on(tree.along(skeleton.lineages[a]), setting.points);
  });
  std::vector<double> least(setting.points.rows(), kInfinity);
  for (const Along& rows : lineages)
    std::ranges::transform(least, rows.squared_distances, least.begin(), std::ranges::min);

  std::set<std::size_t> misplaced;
  for (std::size_t a = 0; a < lineages.size(); ++a) {
    const auto& route = skeleton.routes[a];
    std::vector<std::size_t> order = members(lineages[a], least, route, groups);
    // A pinned start is the root's centre.
    if (setting.pins.start.empty() && !begins_in(order, groups[route[0]], groups[route[0] + 1]))
      misplaced.insert(route[0]);
    std::ranges::reverse(order);
    if (!begins_in(order, groups[route.back()], groups[route.back() + 1]))
      misplaced.insert(route.back());
    double passed = -kInfinity;
    for (const std::size_t k : route) {
      const double middle = quantile(
          std::span(lineages[a].positions).subspan(groups[k], groups[k + 1] - groups[k]), 0.5);
      if (middle <= passed) misplaced.insert(k);
      passed = middle;
    }
  }
  return {misplaced.begin(), misplaced.end()};
}

}  // namespace midline
