#include "checks/tree_stability.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace midline {
namespace {

constexpr std::size_t kMostOthers = 20;
/// A tree with the same branches has other lineages only below this agreement.
constexpr double kSameOrder = 0.9;

std::vector<double> sizes_of(const Clusters& clusters, const LineageOptions& options) {
  const auto labels = clusters.of_rows(options);
  std::vector<double> sizes(clusters.labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] < 0) continue;
    sizes[static_cast<std::size_t>(labels[i])] += options.weights.empty() ? 1 : options.weights[i];
  }
  sizes = select(sizes, clusters.numbers);
  scale_by(sizes, 1 / sum(sizes));
  return sizes;
}

/// The weight of the pairs of rows that both trees put on one lineage, in the same order.
double pairs_in_common(const Topology& one, const Topology& other, std::span<const double> sizes) {
  double total = 0;
  std::vector<std::size_t> leads_to(sizes.size(), sizes.size());
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    if (!one.holds(k)) continue;
    for (const std::size_t before : one.route_to(k)) leads_to[before] = k;
    for (const std::size_t before : other.route_to(k)) {
      if (leads_to[before] == k) total += sizes[k] * sizes[before] * (before == k ? 0.5 : 1);
    }
  }
  return total;
}

/// Each branch, as the leaves to which it leads.
std::set<std::set<std::size_t>> branches_of(const Topology& tree) {
  std::map<std::size_t, std::set<std::size_t>> leaves;
  for (const ClusterPath& route : tree.routes()) {
    for (const std::size_t k : route) leaves[k].insert(route.back());
  }
  std::set<std::set<std::size_t>> branches;
  for (auto& [cluster, beyond] : leaves) branches.insert(std::move(beyond));
  return branches;
}

/// Each tree once with the number of times that it occurs, the commonest first.
std::vector<std::pair<Topology, double>> tallied(const std::vector<Topology>& trees) {
  std::map<std::vector<std::size_t>, std::size_t> places;
  std::vector<std::pair<Topology, double>> tally;
  for (const Topology& tree : trees) {
    const auto [place, fresh] = places.try_emplace(tree.parent, tally.size());
    if (fresh) tally.emplace_back(tree, 0);
    ++tally[place->second].second;
  }
  std::ranges::stable_sort(tally, {}, [](const auto& each) { return -each.second; });
  return tally;
}

}  // namespace

Stability stability_of(const Arrangement& arrangement, const Clusters& clusters,
                       const LineageOptions& options) {
  const Topology& chosen = arrangement.tree;
  const double none = arrangement.resampled.empty() ? kNaN : 0;
  Stability result{{{paths_of(chosen, clusters), none, 1}},
                   1 + none,
                   std::vector<double>(clusters.labels.size()),
                   sizes_of(clusters, options)};
  const std::vector<double>& sizes = result.sizes;
  const double own_pairs = pairs_in_common(chosen, chosen, sizes);
  const auto own_branches = branches_of(chosen);
  for (const auto& [tree, count] : tallied(arrangement.resampled)) {
    const double share = count / real(arrangement.resampled.size());
    if (tree.parent == chosen.parent) {
      result.plausible[0].share = share;
      continue;
    }
    const double agreement =
        2 * pairs_in_common(chosen, tree, sizes) / (own_pairs + pairs_in_common(tree, tree, sizes));
    result.mean -= share * (1 - agreement);
    if (result.plausible.size() <= kMostOthers)
      result.plausible.push_back({paths_of(tree, clusters), share, agreement});
    if (agreement >= kSameOrder && branches_of(tree) == own_branches) continue;
    for (std::size_t k = 0; k < sizes.size(); ++k) {
      if (tree.parent[k] != chosen.parent[k]) result.upsets[clusters.numbers[k]] += share;
    }
  }
  return result;
}

}  // namespace midline
