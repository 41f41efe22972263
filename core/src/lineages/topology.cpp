#include "lineages/topology.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lineages/twigs.hpp"
#include "support/random.hpp"

namespace midline {
namespace {

/// A twig of given clusters is a branch unless it is plainly not: they may be known cell types.
constexpr double kLeastClearance = 2;

/// Mostly the gap, so that long clusters join end to end. Where many overlap, the centres decide.
double link_cost(double gap, double apart) { return gap + 0.15 * apart; }

/// Whether `child` leaves from where `parent` does, at `grandparent`, and not from beyond it. The
/// shortest tree cannot tell: two branches that start together are nearer to each other than to
/// their stem.
bool is_sibling(const Layout& layout, std::size_t grandparent, std::size_t parent,
                std::size_t child) {
  const double direct = layout.apart(grandparent, child);
  const double first = layout.apart(grandparent, parent);
  const double second = layout.apart(parent, child);
  if (!(direct > 0)) return false;
  // It does if the direct link is nearly closed, and the detour closes little more.
  const double open = layout.widest_gap(grandparent, child);
  const double closed =
      open - layout.widest_gap(grandparent, parent) - layout.widest_gap(parent, child);
  return open / direct + closed / (first + second) < 0.4;
}

/// Puts a cluster where it lengthens the tree least and adds no leaf: in an edge, or after a leaf.
void splice(Topology& tree, const Layout& layout, const Terminals& terminals, std::size_t cluster) {
  std::vector<double> before(layout.size(), kInfinity);
  std::vector<double> after(layout.size(), kInfinity);
  for (std::size_t k = 0; k < layout.size(); ++k) {
    const std::size_t parent = tree.parent[k];
    if (parent != k)
      before[k] =
          layout.apart(parent, cluster) + layout.apart(cluster, k) - layout.apart(parent, k);
  }
  for (const ClusterPath& route : tree.routes()) {
    if (!terminals.is_end(route.back())) after[route.back()] = layout.apart(route.back(), cluster);
  }
  const std::size_t next = index_of_min(before);
  const std::size_t leaf = index_of_min(after);
  tree.parent[cluster] =
      after[leaf] < before[next] ? leaf : std::exchange(tree.parent[next], cluster);
}

}  // namespace

ClusterPath Topology::route_to(std::size_t cluster) const {
  ClusterPath route = {cluster};
  while (parent[route.back()] != route.back()) route.push_back(parent[route.back()]);
  std::reverse(route.begin(), route.end());
  return route;
}

std::vector<std::size_t> Topology::children(std::size_t cluster) const {
  std::vector<std::size_t> found;
  for (std::size_t k = 0; k < parent.size(); ++k) {
    if (parent[k] == cluster && k != cluster) found.push_back(k);
  }
  return found;
}

std::vector<ClusterPath> Topology::routes() const {
  std::vector<bool> leaf(parent.size());
  for (std::size_t k = 0; k < parent.size(); ++k) leaf[k] = parent[k] != k || k == root;
  for (std::size_t k = 0; k < parent.size(); ++k)
    leaf[parent[k]] = leaf[parent[k]] && parent[k] == k;
  std::vector<ClusterPath> found;
  for (std::size_t k = 0; k < parent.size(); ++k) {
    if (leaf[k]) found.push_back(route_to(k));
  }
  std::stable_sort(found.begin(), found.end(),
                   [](const ClusterPath& a, const ClusterPath& b) { return a.size() > b.size(); });
  return found;
}

// Prim's algorithm from the root, with each new cluster moved up past its siblings.
Topology link(const Layout& layout, const Terminals& terminals) {
  Topology tree{terminals.root, std::vector<std::size_t>(layout.size(), terminals.root)};
  std::vector<double> cost(layout.size(), kInfinity);
  std::vector<std::size_t> outside(layout.size());
  std::iota(outside.begin(), outside.end(), 0);
  for (std::size_t added = terminals.root; std::erase(outside, added), !outside.empty();) {
    for (const std::size_t k : outside) {
      const double apart = layout.apart(added, k);
      if (terminals.is_end(added) || link_cost(layout.gap(added, k), apart) >= cost[k]) continue;
      const double exact = link_cost(layout.widest_gap(added, k), apart);
      if (exact >= cost[k]) continue;
      cost[k] = exact;
      tree.parent[k] = added;
    }
    added = outside[index_of_min(select(cost, outside))];
    std::size_t& parent = tree.parent[added];
    while (parent != terminals.root && is_sibling(layout, tree.parent[parent], parent, added))
      parent = tree.parent[parent];
  }
  return tree;
}

Topology join(const Layout& layout, const Terminals& terminals) {
  Topology tree = link(layout, terminals);
  const std::vector<std::size_t> cut = prune(tree, layout, [&](const Twig& twig) {
    return twig.clearance < kLeastClearance && !terminals.is_end(twig.clusters.back());
  });
  for (const std::size_t cluster : cut) splice(tree, layout, terminals, cluster);
  return tree;
}

// Rows are reweighted, not redrawn, so that no resample loses a tiny cluster.
Matrix edge_support(std::span<const Group> clusters, const Terminals& terminals,
                    std::size_t resamples, std::uint64_t seed, const Workers& workers) {
  std::vector<Topology> trees(resamples);
  workers.run(resamples, [&](std::size_t resample) {
    Random random(seed, resample);
    std::vector<Group> reweighted(clusters.begin(), clusters.end());
    for (Group& group : reweighted) {
      for (double& weight : group.weights) weight *= -std::log(random.uniform());
    }
    trees[resample] = join(Layout(reweighted), terminals);
  });
  Matrix support(clusters.size(), clusters.size());
  for (const Topology& tree : trees) {
    for (std::size_t k = 0; k < clusters.size(); ++k) ++support[tree.parent[k]][k];
  }
  for (double& count : support.values()) count = resamples > 0 ? count / real(resamples) : kNaN;
  return support;
}

}  // namespace midline
