#include "search/promise.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "model/blur.hpp"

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

Along project_on(Path lineage, Matrix points) {
  const SegmentIndex index(std::move(lineage));
  std::vector<Foot> feet(points.rows());
  Projector(index).project(points.values(), feet);
  Along rows;
  for (const Foot& foot : feet) {
    rows.positions.push_back(index.path().rough_position(foot.place));
    rows.squared_distances.push_back(foot.squared_distance);
  }
  return rows;
}

/// For each row, the squared distance up to which it has a weight on a lineage.
std::vector<double> reaches(const Estimate& tree, const std::vector<Along>& lineages) {
  const double blur = measure_blur(tree.path(), tree.placed, tree.cutoffs);
  std::vector<double> result(tree.cutoffs.size(), kInfinity);
  for (const Along& rows : lineages)
    std::ranges::transform(result, rows.squared_distances, result.begin(), std::ranges::min);
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i] += square(kMostDeviations * blur * tree.cutoffs[i]);
  return result;
}

/// The rows that have a weight on one lineage.
class Members {
 public:
  Members(const Along& rows, std::span<const double> reach, std::span<const std::size_t> groups)
      : groups_(groups), positions_(groups.size() - 1) {
    std::vector<double> all;
    std::vector<std::size_t> labels;
    for (std::size_t k = 0; k < positions_.size(); ++k) {
      for (std::size_t i = groups[k]; i < groups[k + 1]; ++i) {
        if (rows.squared_distances[i] <= reach[i]) positions_[k].push_back(rows.positions[i]);
      }
      all.insert(all.end(), positions_[k].begin(), positions_[k].end());
      labels.resize(all.size(), k);
    }
    for (const std::size_t at : sorted_order(all)) in_order_.push_back(labels[at]);
  }

  [[nodiscard]] bool has_end_in(std::size_t group, bool last) const {
    const double size = real(groups_[group + 1] - groups_[group]);
    const std::size_t count =
        std::min(cell(kShareAtAnEnd * (size - 1), kMostAtAnEnd) + 1, in_order_.size());
    const std::span order(in_order_);
    const auto own = std::ranges::count(last ? order.last(count) : order.first(count), group);
    return 2 * static_cast<std::size_t>(own) > count;
  }

  /// NaN if the group has no row here.
  double middle(std::size_t group) {
    return positions_[group].empty() ? kNaN : quantile(positions_[group], 0.5);
  }

 private:
  std::span<const std::size_t> groups_;
  std::vector<std::vector<double>> positions_;  // by group
  std::vector<std::size_t> in_order_;           // the group of each
};

}  // namespace

std::vector<std::size_t> misplaced_groups(const Estimate& tree, const Setting& setting) {
  const Skeleton& skeleton = *tree.path().skeleton();
  const std::vector<Along> lineages =
      setting.workers.map(skeleton.lineages.size(), [&](std::size_t a) {
        return project_on(tree.path().along(skeleton.lineages[a]), setting.points);
      });
  const std::vector<double> reach = reaches(tree, lineages);

  std::set<std::size_t> misplaced;
  for (std::size_t a = 0; a < lineages.size(); ++a) {
    const auto& route = skeleton.routes[a];
    Members members(lineages[a], reach, setting.groups);
    // A pinned start is the root's centre.
    if (setting.pins.start.empty() && !members.has_end_in(route.front(), false))
      misplaced.insert(route.front());
    if (!members.has_end_in(route.back(), true)) misplaced.insert(route.back());
    double passed = -kInfinity;
    for (const std::size_t k : route) {
      const double middle = members.middle(k);
      if (!(middle > passed)) misplaced.insert(k);
      if (!std::isnan(middle)) passed = middle;
    }
  }
  return {misplaced.begin(), misplaced.end()};
}

}  // namespace midline
