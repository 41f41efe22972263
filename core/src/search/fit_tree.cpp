#include "search/fit_tree.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "model/blur.hpp"
#include "search/promise.hpp"
#include "search/tree_descent.hpp"
#include "search/tree_search.hpp"
#include "solve/landmarks.hpp"

namespace midline {
namespace {

/// Landmarks need a few steps to settle at another smoothness.
constexpr int kStepsToGivenDf = 6;
/// Of the finalists of one search.
constexpr std::size_t kMostDescents = 3;

/// The groups that lie on the routes, and the routes in their numbers.
struct Stages {
  Stages(std::span<const Group> all, Routes given) : routes(std::move(given)) {
    std::map<std::size_t, std::size_t> numbers;
    for (auto& route : routes) {
      for (std::size_t& k : route) {
        const auto [entry, fresh] = numbers.try_emplace(k, groups.size());
        if (fresh) {
          groups.push_back(all[k]);
          sources.push_back(k);
        }
        k = entry->second;
      }
    }
  }

  std::vector<Group> groups;
  /// Their numbers among all the groups.
  std::vector<std::size_t> sources;
  Routes routes;
};

/// The rows to which a tree is fitted, in all their columns.
struct TreeRows {
  TreeRows(const Stages& stages, double spread, const Problem& problem)
      : strata(stratified(stages.groups, spread)),
        weights(tempered(strata.sample.weights)),
        pins(root_pin(stages.groups, stages.routes)),
        setting{strata.sample.points, weights, problem.options.loss, pins, problem.workers} {
    setting.groups = strata.begins;
  }
  TreeRows(const TreeRows&) = delete;
  TreeRows& operator=(const TreeRows&) = delete;

  Strata strata;
  std::vector<double> weights;
  Pins pins;
  Setting setting;
};

DescendedTree descended(const TreeFinalist& tree, const Stages& stages, const Problem& problem) {
  const TreeRows rows(stages, tree.spread, problem);
  const Estimate start(tree.shape, problem.smoothness.value_or(tree.smoothness), rows.setting);
  return descend_tree(stepped(start, rows.setting, problem.smoothness ? kStepsToGivenDf : 1),
                      rows.setting, problem.options);
}

/// The tube about a lineage, from the rows that lie on its spans and all those of its leaf.
Tube own_tube(const Estimate& tree, std::size_t lineage, const Path& path, const Setting& setting) {
  const Skeleton& skeleton = *tree.path().skeleton();
  std::vector<bool> own(tree.path().pieces());
  for (const std::size_t span : skeleton.lineages[lineage]) own[span] = true;
  const std::size_t leaf = skeleton.routes[lineage].back();
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < setting.points.rows(); ++i) {
    if (own[tree.placed.feet[i].place.piece] ||
        (i >= setting.groups[leaf] && i < setting.groups[leaf + 1]))
      rows.push_back(i);
  }
  return measure_tube(path, place_rows(select_rows(setting.points, rows), SegmentIndex(path)));
}

/// A lineage as a curve of its own, which stops at `end`.
Curve finished(const Estimate& tree, std::size_t lineage, double end, const Setting& setting,
               const Frame& frame) {
  const Path path = tree.path().along(tree.path().skeleton()->lineages[lineage]);
  const Place last = path.place(std::max(end, 0.2 * path.length()));
  Matrix points;
  for (std::size_t piece = 0; piece < last.piece; ++piece) path.append_bezier(piece, -1, 1, points);
  if (last.tau > -0.999) path.append_bezier(last.piece, -1, last.tau, points);
  Tube tube = own_tube(tree, lineage, Path::from_bezier(points, 3, false), setting);
  return Curve({3, false, std::move(points), frame.centre, frame.scale, std::move(tube.cutoff)});
}

FittedTree fitted(DescendedTree result, const Setting& setting, const Frame& frame) {
  const Evaluated& last = result.descent.last;
  const Estimate tree = result.at_full_reach(setting);
  const std::vector<double> ends = landmarks(tree, setting, tree.bandwidth(result.penalty)).ends;
  return {
      setting.workers.map(
          ends.size(), [&](std::size_t a) { return finished(tree, a, ends[a], setting, frame); }),
      lineage_df(last.shape, last.sums, result.penalty),
      measure_blur(tree.path(), tree.placed, tree.cutoffs),
      result.descent.stop,
      misplaced_groups(tree, setting),
      std::move(result.descent.trace)};
}

/// Rows that are all one point get a curve too short to matter.
FittedTree at_a_point(const Group& group, const Problem& problem) {
  const double reach = 1e-6 * bounding_radius(problem.drawn.points, {});
  std::vector<double> end = group.centre();
  end[0] += reach;
  CurveData data =
      make_curve(line_between(group.centre(), end).path().bezier(), false, problem.frame).data();
  data.cutoff = {reach};
  return {{Curve(std::move(data))}, {2}};
}

}  // namespace

FittedTree fit_tree(const Problem& problem, std::span<const Group> groups, const Routes& routes,
                    const Components& space) {
  const Stages stages(groups, routes);
  const TreeRows rows(stages, 1, problem);
  std::optional<FittedTree> best;
  for (const Anchoring anchoring : {Anchoring::kLoose, Anchoring::kTight}) {
    if (best && best->misplaced.empty()) break;
    const std::vector<TreeFinalist> finalists =
        search_tree(problem, stages.groups, stages.routes, space, anchoring);
    // All the rows may show a fault that the search did not, and the next finalist then has its
    // turn.
    for (const TreeFinalist& tree :
         std::span(finalists).first(std::min(finalists.size(), kMostDescents))) {
      if (best && as_orderly(best->misplaced.size(), tree.misplaced)) break;
      FittedTree next = fitted(descended(tree, stages, problem), rows.setting, problem.frame);
      if (!best || !as_orderly(best->misplaced.size(), next.misplaced.size()))
        best = std::move(next);
    }
  }
  if (!best) return at_a_point(stages.groups[0], problem);
  for (std::size_t& k : best->misplaced) k = stages.sources[k];
  return std::move(*best);
}

FittedTree fit_trees(const Problem& problem, std::span<const Group> groups, const Routes& routes,
                     const Components& space) {
  std::map<std::size_t, Routes> by_root;
  for (const auto& route : routes) by_root[route[0]].push_back(route);
  std::map<std::size_t, FittedTree> trees;
  FittedTree all;
  for (const auto& [root, own] : by_root) {
    const FittedTree& tree = trees[root] = fit_tree(problem, groups, own, space);
    all.blur += tree.blur * real(own.size()) / real(routes.size());
    if (!tree.converged()) all.stop = tree.stop;
    all.misplaced.insert(all.misplaced.end(), tree.misplaced.begin(), tree.misplaced.end());
  }
  std::map<std::size_t, std::size_t> taken;
  for (const auto& route : routes) {
    const std::size_t lineage = taken[route[0]]++;
    all.curves.push_back(trees[route[0]].curves[lineage]);
    all.df.push_back(trees[route[0]].df[lineage]);
  }
  return all;
}

}  // namespace midline
