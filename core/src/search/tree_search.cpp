#include "search/tree_search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "search/choice.hpp"
#include "search/ladder.hpp"
#include "search/promise.hpp"
#include "search/thickness.hpp"
#include "search/tree_descent.hpp"
#include "search/tree_starts.hpp"

namespace midline {
namespace {

/// The search has about this many rows, but never fewer than so many of a group that has them.
constexpr std::size_t kTreeSearchRows = 3000;
constexpr std::size_t kFewestOfAGroup = 20;
/// A start gets degrees of freedom for so many of the centres or nodes on a lineage. The ladder
/// goes on from there.
constexpr std::size_t kMostCentres = 30;
constexpr std::size_t kMostNodes = 100;
constexpr double kRung = 1.4;
constexpr int kSettlingSteps = 4;
constexpr double kRoughTol = 1e-4;

/// The degrees of freedom, beyond the first, of the longest lineage in the stiffest anchored tree,
/// and the multiples of them that are tried. The corpus's trees order alike from 1.5 to 3.
constexpr double kStiffestAnchor = 2;
constexpr double kAnchorDfPerStage = 0.25;
constexpr std::array kAnchorRungs = {1.0, 1.5, 2.25, 3.5, 6.0};
/// A tree that does not thin the cloud must order the rows as the stiffest one does, and be little
/// longer. Set on the corpus's trees and benchmarks/trees.py.
constexpr double kSameOrder = 0.99;
constexpr double kLittleLonger = 1.15;

SearchSample sample_of(std::span<const Group> groups, double spread, const Pins& pins,
                       const Problem& problem, const Components& space) {
  Strata rows = stratified(groups, spread);
  SearchSample sample(problem, std::move(rows.sample), space, 0);
  sample.groups = std::move(rows.begins);
  sample.pins = sample.reduce(pins);
  return sample;
}

std::size_t most_stages(const Routes& routes) {
  std::size_t most = 0;
  for (const auto& route : routes) most = std::max(most, route.size());
  return most;
}

/// A candidate, and how it describes the rows as they are.
struct Contender {
  TreeFinalist tree;
  Route route;
};

/// Q does not charge for length, so in a thick cloud a descent can creep far from its start. A tree
/// is judged where it comes to rest. `own` has the rows to which it is fitted.
Contender at_rest(const Estimate& tree, double spread, const Setting& own,
                  const SearchSample& sample) {
  FitOptions roughly;
  roughly.tol = kRoughTol;
  const Setting setting = sample.setting(own.workers);
  const auto [descent, penalty] = descend_tree(tree, own, roughly);
  Route route = judged({}, at_full_reach(descent.last.shape, penalty, setting), sample);
  const std::size_t misplaced = misplaced_groups(route.estimate, setting).size();
  return {{sample.lift(tree.shape), tree.smoothness, spread, misplaced}, std::move(route)};
}

std::size_t fewest_misplaced(const std::vector<Contender>& contenders) {
  std::size_t fewest = contenders[0].tree.misplaced;
  for (const Contender& each : contenders) fewest = std::min(fewest, each.tree.misplaced);
  return fewest;
}

bool thins(const Route& route, const Route& rival, const SearchSample& sample) {
  return thickness(rival, route, sample.weights()) >
         kLeastThinning * thickness(route, route, sample.weights());
}

/// The ladder admits no rung that misplaces more groups than its start.
Route best_rung(const Route& start, const SearchSample& sample, const Workers& workers) {
  const auto misplaced = [&](const Route& route) {
    return misplaced_groups(route.estimate, sample.setting(workers)).size();
  };
  const std::size_t allowed = misplaced(start);
  const auto admits = [&](const Route& rung) { return as_orderly(misplaced(rung), allowed); };
  return climbed(start, sample, kRung, admits, workers);
}

/// The tree that follows the rows as they are. The start through nodes is passed over unless it
/// thins the cloud, as in a thick cluster it is a tour.
std::optional<Route> free_tree(const std::optional<Outline>& centres,
                               const std::optional<Outline>& nodes, const SearchSample& sample,
                               const Workers& workers) {
  const auto begun = [&](const Outline& start, std::size_t most_pieces) {
    std::size_t pieces = 0;
    for (const Path& path : start.paths) pieces = std::max(pieces, path.pieces());
    const double df = 3 + kDfPerVertex * real(std::min(pieces, most_pieces));
    return judged({}, grown(start, df, sample.setting(workers)), sample);
  };
  std::optional<Route> best;
  if (centres) best = best_rung(begun(*centres, kMostCentres), sample, workers);
  if (!nodes) return best;
  const Route start = begun(*nodes, kMostNodes);
  if (best && !thins(start, *best, sample)) return best;
  Route curved = best_rung(start, sample, workers);
  if (best && best->score < curved.score) return best;
  return curved;
}

/// From the stiffest up.
std::vector<Contender> anchored_trees(const Outline& start, double spread,
                                      const SearchSample& drawn_in, const SearchSample& sample,
                                      const Workers& workers) {
  const double stiffest =
      kStiffestAnchor + kAnchorDfPerStage * real(std::min(most_stages(start.routes), kMostCentres));
  return workers.map(kAnchorRungs.size(), [&](std::size_t rung) {
    const Estimate tree = grown(start, 1 + kAnchorRungs[rung] * stiffest, drawn_in.setting());
    return at_rest(tree, spread, drawn_in.setting(), sample);
  });
}

/// The likelihood rewards a tour of a thick cluster. So it decides only among the trees that thin
/// the cloud beside the first, or that are much the same as it. The others follow in their order.
std::vector<TreeFinalist> ranked(const std::vector<Contender>& contenders,
                                 const SearchSample& sample) {
  const Route& anchor = contenders[0].route;
  std::vector<double> scores;
  for (const auto& [tree, route] : contenders) {
    const bool alike =
        agreement(route, anchor) > kSameOrder && route.length() < kLittleLonger * anchor.length();
    scores.push_back(alike || thins(route, anchor, sample) ? route.score : kInfinity);
  }
  std::vector<TreeFinalist> finalists;
  for (const std::size_t k : sorted_order(scores)) finalists.push_back(contenders[k].tree);
  return finalists;
}

}  // namespace

std::vector<Group> thinned(std::span<const Group> groups) {
  const std::size_t quota = std::max(kTreeSearchRows / groups.size(), kFewestOfAGroup);
  std::vector<Group> result;
  for (const Group& group : groups) {
    std::vector<std::size_t> first(std::min(quota, group.size()));
    std::iota(first.begin(), first.end(), 0);
    Group& fewer = result.emplace_back();
    fewer.points = select_rows(group.points, first);
    fewer.weights = select(group.weights, first);
    // The group is to weigh as much as it will in the descent.
    scale_by(fewer.weights, std::sqrt(real(group.size()) / real(first.size())));
  }
  return result;
}

Estimate grown(const Outline& start, double df, const Setting& setting) {
  const double bandwidth = start.longest() / (kBandwidthsPerDf * (df - 1));
  Shape shape(laid(start, bandwidth, setting.points.rows()));
  const Smoothness amount{Smoothness::Form::kNominalDf,
                          1 + shape.length() / (kBandwidthsPerDf * bandwidth)};
  return stepped({std::move(shape), amount, setting}, setting, kSettlingSteps);
}

Pins root_pin(std::span<const Group> groups, const Routes& routes) {
  if (!leave_apart(groups, routes)) return {};
  return {groups[routes[0][0]].centre(), {}};
}

std::vector<TreeFinalist> search_tree(const Problem& problem, std::span<const Group> groups,
                                      const Routes& routes, const Components& space,
                                      Anchoring anchoring) {
  const Workers& workers = problem.workers;
  const std::vector<Group> few = thinned(groups);
  const std::vector<Group> narrow = reduced(few, space);
  const Pins pins = root_pin(groups, routes);
  const bool apart = !pins.start.empty();
  const SearchSample sample = sample_of(few, 1, pins, problem, space);

  const std::optional<Outline> centres = through_centres(narrow, routes, apart);
  const double spread = anchoring == Anchoring::kLoose ? kLooseSpread : kTightSpread;
  std::vector<Contender> contenders;
  if (centres)
    contenders = anchored_trees(*centres, spread, sample_of(few, spread, pins, problem, space),
                                sample, workers);
  if (anchoring == Anchoring::kLoose) {
    const auto nodes = through_nodes(narrow, routes, apart, problem.options.seed, workers);
    if (const std::optional<Route> free = free_tree(centres, nodes, sample, workers))
      contenders.push_back(at_rest(free->estimate, 1, sample.setting(workers), sample));
  }
  if (contenders.empty()) return {};
  const std::size_t fewest = fewest_misplaced(contenders);
  std::erase_if(contenders,
                [&](const Contender& each) { return !as_orderly(each.tree.misplaced, fewest); });
  return ranked(contenders, sample);
}

}  // namespace midline
