#include "search/clusters/found.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/neighbours.hpp"
#include "search/clusters/branches.hpp"
#include "search/clusters/places.hpp"
#include "search/search_sample.hpp"

namespace midline {
namespace {

/// Scattered rows would bridge the space between branches.
Sample without_strays(const Sample& sample, const Workers& workers) {
  std::vector<double> apart;
  for (const auto& links : nearest_neighbours(sample.points, 5, workers))
    apart.push_back(links.empty() ? 0 : links.back().length);
  std::vector<double> scratch = apart;
  const double limit = 2.0 * quantile(scratch, 0.85);
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < apart.size(); ++i) {
    if (apart[i] <= limit) kept.push_back(i);
  }
  return sample.subset(kept);
}

/// Of the points that are nearest to the root's rows, the one that is nearest to the others.
std::size_t middle_root(const Matrix& points, const Components& space, const Matrix& roots) {
  constexpr std::size_t kEnoughRows = 200;
  const Matrix whole = space.lift(points);
  PointSet set(whole);
  std::vector<std::size_t> nearest;
  for (std::size_t i = 0; i < roots.rows(); i += 1 + roots.rows() / kEnoughRows)
    nearest.push_back(nearest_point(set, whole, roots[i]));
  std::sort(nearest.begin(), nearest.end());
  std::vector<double> totals(nearest.size());
  for (std::size_t a = 0; a < nearest.size(); ++a) {
    for (const std::size_t b : nearest)
      totals[a] += std::sqrt(squared_distance(points[nearest[a]], points[b]));
  }
  return nearest[index_of_min(totals)];
}

/// Cuts branches into slices of about one length, each with enough rows to have a shape.
class Slicer {
 public:
  Slicer(const Sample& sample, const Branching& branching)
      : sample_(sample), branching_(branching) {
    double total = 0;
    for (const Branch& branch : branching.branches) total += length(branch.rows);
    step_ = total / std::min(0.4 * std::sqrt(real(sample.size())), 30.0);
    slice(branching.branches.back());
  }

  Matrix centres;
  std::vector<std::size_t> tips;

 private:
  [[nodiscard]] double length(std::span<const std::size_t> rows) const {
    return rows.empty() ? 0 : branching_.depth[rows.back()] - branching_.depth[rows.front()];
  }

  void slice(const Branch& branch) {
    constexpr std::size_t kFewestRows = 10;
    // Forks that follow each other closely are one, but the root always has a slice.
    const bool passed_over =
        branch.rows.size() < kFewestRows && !branch.children.empty() && centres.rows() > 0;
    for (std::span rest(branch.rows); !rest.empty() && !passed_over;) {
      std::size_t count = std::min(kFewestRows, rest.size());
      while (count < rest.size() && length(rest.first(count + 1)) < step_) ++count;
      if (rest.size() - count < kFewestRows || length(rest.subspan(count)) < step_ / 2)
        count = rest.size();
      const auto rows = rest.first(count);
      centres.append(weighted_mean(select_rows(sample_.points, rows),
                                   tempered(select(sample_.weights, rows))));
      rest = rest.subspan(count);
    }
    if (branch.children.empty()) tips.push_back(centres.rows() - 1);
    for (const std::size_t child : branch.children) slice(branching_.branches[child]);
  }

  const Sample& sample_;
  const Branching& branching_;
  double step_;
};

}  // namespace

FoundClusters find_clusters(const Problem& problem, const Rows& rows) {
  Sample sample = first_rows(problem, 2 * kSearchRows);
  const Components space = search_space(sample, problem.workers);
  sample.points = space.reduce(sample.points);
  sample = without_strays(sample, problem.workers);

  const Branching branching = find_branches(
      sample.points, middle_root(sample.points, space, problem.roots), problem.workers);
  Slicer slices(sample, branching);
  Places places{slices.centres.rows(), space.lift(slices.centres)};
  places.of_points.resize(places.count);
  std::iota(places.of_points.begin(), places.of_points.end(), 0);
  return {places.count, relabel(problem, rows, {}, {&places, 1}), std::move(slices.tips)};
}

}  // namespace midline
