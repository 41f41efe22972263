#include "lineages/topology.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/random.hpp"

namespace midline {
namespace {

/// Mostly the gap, so that long clusters join end to end. Where many overlap, the centres decide.
double link_cost(const Layout& layout, std::size_t a, std::size_t b) {
  return 0.75 * layout.gap(a, b) + 0.25 * layout.apart(a, b);
}

/// Whether `child` leaves from where `parent` does, at `grandparent`, and not from beyond it. The
/// shortest tree cannot tell: two branches that start together are nearer to each other than to
/// their stem.
bool is_sibling(const Layout& layout, std::size_t grandparent, std::size_t parent,
                std::size_t child) {
  const double direct = layout.apart(grandparent, child);
  const double first = layout.apart(grandparent, parent);
  const double second = layout.apart(parent, child);
  if (!(direct > 0)) return false;
  // Among separate clumps: it is no farther from the grandparent, yet well to one side.
  if (direct < 1.1 * first && second > 0.6 * first && layout.gap(parent, child) > 0) return true;
  // Among touching clusters: the direct link is nearly closed, and the detour closes little more.
  const double open = layout.gap(grandparent, child);
  const double closed = open - layout.gap(grandparent, parent) - layout.gap(parent, child);
  return open / direct + closed / (first + second) < 0.4;
}

}  // namespace

Route Topology::route_to(std::size_t cluster) const {
  Route route = {cluster};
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

std::vector<Route> Topology::routes() const {
  std::vector<Route> found;
  for (std::size_t k = 0; k < parent.size(); ++k) {
    if (children(k).empty()) found.push_back(route_to(k));
  }
  std::stable_sort(found.begin(), found.end(),
                   [](const Route& a, const Route& b) { return a.size() > b.size(); });
  return found;
}

// Prim's algorithm from the root, with each new cluster moved up past its siblings.
Topology join(const Layout& layout, const Terminals& terminals) {
  Topology tree{std::vector<std::size_t>(layout.size(), terminals.root)};
  std::vector<double> cost(layout.size(), kInfinity);
  std::vector<std::size_t> outside(layout.size());
  std::iota(outside.begin(), outside.end(), 0);
  for (std::size_t added = terminals.root; std::erase(outside, added), !outside.empty();) {
    const bool fertile = std::count(terminals.ends.begin(), terminals.ends.end(), added) == 0;
    for (const std::size_t k : outside) {
      if (!fertile || !(link_cost(layout, added, k) < cost[k])) continue;
      cost[k] = link_cost(layout, added, k);
      tree.parent[k] = added;
    }
    added = outside[index_of_min(select(cost, outside))];
    std::size_t& parent = tree.parent[added];
    while (parent != terminals.root && is_sibling(layout, tree.parent[parent], parent, added))
      parent = tree.parent[parent];
  }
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
