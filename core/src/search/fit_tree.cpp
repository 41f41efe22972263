#include "search/fit_tree.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "model/blur.hpp"
#include "search/promise.hpp"
#include "search/tree_curves.hpp"
#include "search/tree_descent.hpp"
#include "search/tree_rows.hpp"
#include "search/tree_search.hpp"

namespace midline {
namespace {

/// Landmarks need a few steps to settle at another smoothness.
constexpr int kStepsToGivenDf = 6;
/// Of the finalists of one search.
constexpr std::size_t kMostDescents = 3;

DescendedTree descended(const TreeFinalist& tree, const Stages& stages, const Problem& problem) {
  const TreeRows rows(stages, tree.spread, problem.options.loss, problem.workers);
  const Estimate start(tree.shape, problem.smoothness.value_or(tree.smoothness), rows.setting);
  return descend_tree(stepped(start, rows.setting, problem.smoothness ? kStepsToGivenDf : 1),
                      rows.setting, problem.options);
}

FittedTree fitted(DescendedTree result, const Setting& setting, const Frame& frame) {
  const Evaluated& last = result.descent.last;
  const Estimate tree = at_full_reach(last.shape, result.penalty, setting);
  return {lineage_curves(tree, result.penalty, setting, frame),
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
  const TreeRows rows(stages, 1, problem.options.loss, problem.workers);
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
