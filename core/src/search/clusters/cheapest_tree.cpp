#include "search/clusters/cheapest_tree.hpp"

#include <algorithm>
#include <utility>

namespace midline {
namespace {

/// For a root that touches others and leads nowhere, or a leaf where none was found. Only a wide
/// gap costs more.
constexpr double kUnwantedLeaf = 15;
/// Well above rounding error, so that no moves go round in a circle.
constexpr double kLeastGain = 1e-6;

/// Clusters, each with the parent that it is to have.
using Move = std::vector<std::pair<std::size_t, std::size_t>>;

/// Trees that are changed a move at a time, for as long as that makes them cheaper.
class Draft {
 public:
  Draft(const TreeCosts& costs, const Terminals& terminals, const std::vector<std::size_t>& members)
      : costs_(costs),
        tree_{terminals.roots, std::vector<std::size_t>(costs.size())},
        children_(costs.size()),
        cost_(costs.size()),
        is_end_(costs.size()),
        only_ends_(terminals.found) {
    std::iota(tree_.parent.begin(), tree_.parent.end(), 0);
    for (const std::size_t k : terminals.ends) is_end_[k] = terminals.is_end(k);
    grow(members);
  }

  /// Tries each cluster elsewhere, and again whenever a move changes its surroundings.
  void improve(const std::vector<std::size_t>& members) {
    std::vector<std::size_t> waiting(members.rbegin(), members.rend());
    for (const std::size_t k : members) cost_[k] = cost(k);
    while (!waiting.empty()) {
      const std::size_t cluster = waiting.back();
      waiting.pop_back();
      best_gain_ = kLeastGain;
      best_.clear();
      for (const std::size_t other : costs_.near(cluster)) {
        if (is_top(cluster) || !tree_.holds(other)) continue;
        try_hanging(cluster, other);
        try_lifting(cluster, other);
      }
      find_touched(best_);
      exchange(best_);
      for (const std::size_t k : touched_) {
        cost_[k] = cost(k);
        if (std::ranges::count(waiting, k) == 0) waiting.push_back(k);
      }
    }
  }

  [[nodiscard]] const Topology& tree() const { return tree_; }

 private:
  [[nodiscard]] std::size_t parent(std::size_t cluster) const { return tree_.parent[cluster]; }
  [[nodiscard]] bool is_top(std::size_t cluster) const { return parent(cluster) == cluster; }

  [[nodiscard]] double step_cost(std::size_t from, std::size_t to) const {
    if (is_end_[from]) return kInfinity;
    return costs_.link(from, to) + (is_top(from) ? 0 : costs_.detour(parent(from), from, to));
  }

  /// The tree's cost is the sum of these.
  [[nodiscard]] double cost(std::size_t cluster) const {
    const std::size_t from = parent(cluster);
    const bool leaf = children_[cluster].empty() && !is_end_[cluster];
    if (from == cluster) return leaf && !costs_.is_lone(cluster) ? kUnwantedLeaf : 0;
    if (!leaf) return step_cost(from, cluster);
    return step_cost(from, cluster) +
           (only_ends_ ? kUnwantedLeaf : costs_.leaf(parent(from), from, cluster));
  }

  // Prim's algorithm from the roots.
  void grow(std::vector<std::size_t> outside) {
    std::erase_if(outside, [&](std::size_t k) { return tree_.holds(k); });
    std::vector<double> least(costs_.size(), kInfinity);
    std::vector<std::size_t> from(costs_.size(), tree_.roots[0]);
    for (std::vector<std::size_t> added = tree_.roots; !outside.empty();) {
      std::size_t next = outside[0];
      for (const std::size_t k : outside) {
        for (const std::size_t fresh : added) {
          if (costs_.link(fresh, k) >= least[k] || step_cost(fresh, k) >= least[k]) continue;
          least[k] = step_cost(fresh, k);
          from[k] = fresh;
        }
        if (least[k] < least[next]) next = k;
      }
      tree_.parent[next] = from[next];
      children_[from[next]].push_back(next);
      std::erase(outside, next);
      added.assign(1, next);
    }
  }

  /// Hangs the cluster from `other` with all that follows it. Its parent may come along too, in
  /// reverse, and for a leaf several more.
  void try_hanging(std::size_t cluster, std::size_t other) {
    constexpr std::size_t kMostReversed = 6;
    move_.clear();
    for (std::size_t k = cluster, from = other; !is_top(k) && k != other; k = parent(from)) {
      move_.emplace_back(k, std::exchange(from, k));
      weigh();
      if (move_.size() > (children_[cluster].empty() ? kMostReversed : 1)) break;
    }
  }

  /// Takes the cluster alone out of its place, and puts it after `other`, or before it.
  void try_lifting(std::size_t cluster, std::size_t other) {
    move_.clear();
    for (const std::size_t child : children_[cluster]) move_.emplace_back(child, parent(cluster));
    move_.emplace_back(cluster, other);
    if (move_.size() > 1) weigh();
    if (is_top(other)) return;
    move_.back().second = parent(other) == cluster ? parent(cluster) : parent(other);
    std::erase_if(move_, [&](const auto& change) { return change.first == other; });
    move_.emplace_back(other, cluster);
    weigh();
  }

  /// Makes a move, and leaves in its place the one that undoes it.
  void exchange(Move& move) {
    for (auto& [cluster, from] : move) {
      std::erase(children_[parent(cluster)], cluster);
      children_[from].push_back(cluster);
      std::swap(tree_.parent[cluster], from);
    }
  }

  [[nodiscard]] bool reaches_a_root(std::size_t cluster) const {
    for (std::size_t steps = 0; steps < costs_.size() && !is_top(cluster); ++steps)
      cluster = parent(cluster);
    return is_top(cluster);
  }

  /// The clusters whose costs a move may change.
  void find_touched(const Move& move) {
    touched_.clear();
    const auto touch = [&](std::size_t k) {
      if (std::ranges::find(touched_, k) == touched_.end()) touched_.push_back(k);
    };
    for (const auto& [cluster, from] : move) {
      for (const std::size_t k : {cluster, from, parent(cluster)}) touch(k);
      for (const std::size_t k : children_[cluster]) touch(k);
    }
  }

  /// Keeps `move_` if it is the best so far.
  void weigh() {
    find_touched(move_);
    // The links alone rule out most moves, since nothing else has a negative cost.
    double gain = 0;
    double at_most = 0;
    for (const std::size_t k : touched_) {
      gain += cost_[k];
      at_most += cost_[k] - (is_top(k) ? 0 : costs_.link(parent(k), k));
    }
    for (const auto& [cluster, from] : move_)
      at_most += costs_.link(parent(cluster), cluster) - costs_.link(from, cluster);
    if (at_most <= best_gain_) return;
    exchange(move_);
    for (const std::size_t k : touched_) gain -= cost(k);
    const bool better = gain > best_gain_ && std::all_of(touched_.begin(), touched_.end(),
                                                         [&](auto k) { return reaches_a_root(k); });
    exchange(move_);
    if (!better) return;
    best_gain_ = gain;
    best_ = move_;
  }

  const TreeCosts& costs_;
  Topology tree_;
  std::vector<std::vector<std::size_t>> children_;
  std::vector<double> cost_;
  std::vector<bool> is_end_;
  bool only_ends_;
  Move move_;
  Move best_;
  double best_gain_ = 0;
  std::vector<std::size_t> touched_;
};

}  // namespace

Topology cheapest_tree(const TreeCosts& costs, const Terminals& terminals,
                       const std::vector<std::size_t>& members) {
  Draft draft(costs, terminals, members);
  draft.improve(members);
  return draft.tree();
}

std::vector<Topology> resampled_trees(const TreeCosts& costs, const Terminals& terminals,
                                      const std::vector<std::size_t>& members,
                                      std::size_t resamples, std::uint64_t seed,
                                      const Workers& workers) {
  return workers.map(resamples, [&](std::size_t resample) {
    Random random(seed, resample);
    return cheapest_tree(costs.resampled(random), terminals, members);
  });
}

Matrix edge_support(const std::vector<Topology>& trees, std::size_t clusters) {
  Matrix support(clusters, clusters);
  for (const Topology& tree : trees) {
    for (std::size_t k = 0; k < clusters; ++k)
      support[tree.parent[k]][k] += tree.parent[k] != k ? 1 : 0;
  }
  for (double& count : support.values()) count = trees.empty() ? kNaN : count / real(trees.size());
  return support;
}

}  // namespace midline
