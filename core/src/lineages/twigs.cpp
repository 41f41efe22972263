#include "lineages/twigs.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "graph/graph.hpp"

namespace midline {
namespace {

/// The tree drawn through the clusters' centres, and on to the far side of each leaf.
struct Skeleton {
  Skeleton(const Topology& tree, const Layout& layout, const std::vector<ClusterPath>& routes)
      : graph(layout.size()) {
    for (std::size_t k = 0; k < layout.size(); ++k) nodes.append(layout.centre(k));
    for (const ClusterPath& route : routes)
      assign(nodes[route.back()], layout.far_side(route.back(), tree.parent[route.back()]));
    for (std::size_t k = 0; k < layout.size(); ++k) {
      const std::size_t parent = tree.parent[k];
      if (parent == k) continue;
      const double length = std::sqrt(squared_distance(nodes[k], nodes[parent]));
      graph[k].push_back({parent, length});
      graph[parent].push_back({k, length});
    }
  }

  Matrix nodes;
  Graph graph;
};

/// Of the points on the rest of the tree that are as far along it from the fork as the twig's tip
/// is (or at a nearer end), the nearest to that tip.
std::vector<double> counterpart(const Skeleton& skeleton, const ShortestPaths& from_fork,
                                const Twig& twig) {
  const Point tip = skeleton.nodes[twig.clusters.back()];
  const Point fork = skeleton.nodes[twig.fork];
  std::vector<double> best(fork.begin(), fork.end());
  double least = kInfinity;
  for (std::size_t k = 0; k < skeleton.graph.size(); ++k) {
    const std::size_t before = from_fork.previous[k];
    const double near = from_fork.distance[before];
    const double far = from_fork.distance[k];
    const bool passes = near < twig.length && far >= twig.length && std::isfinite(far);
    const bool ends_short = far < twig.length && skeleton.graph[k].size() == 1;
    if (!(passes || ends_short) || std::ranges::count(twig.clusters, k) > 0) continue;
    const std::vector<double> point = part_way(skeleton.nodes[before], skeleton.nodes[k],
                                               passes ? (twig.length - near) / (far - near) : 1);
    if (squared_distance(point, tip) >= least) continue;
    least = squared_distance(point, tip);
    best = point;
  }
  return best;
}

Twig last_branch(const ClusterPath& route, const Skeleton& skeleton, const Layout& layout) {
  auto first = route.end() - 1;
  while (first - 1 != route.begin() && skeleton.graph[*(first - 1)].size() == 2) --first;
  Twig twig{*(first - 1), {first, route.end()}, 0, 0};
  const ShortestPaths from_fork = shortest_paths(skeleton.graph, twig.fork);
  twig.length = from_fork.distance[route.back()];

  const Point tip = skeleton.nodes[route.back()];
  const Point fork = skeleton.nodes[twig.fork];
  const std::vector<double> other = counterpart(skeleton, from_fork, twig);
  // Past a third of a turn, what lies between the two is the tree itself.
  const double out = squared_distance(tip, fork);
  const double back = squared_distance(other, fork);
  if (squared_distance(tip, other) > out + back + std::sqrt(out * back)) {
    twig.clearance = kInfinity;
    return twig;
  }
  for (const double share : {0.3, 0.5, 0.7}) {
    twig.clearance =
        std::max(twig.clearance, layout.clearance(part_way(tip, other, share), route.back()));
  }
  return twig;
}

}  // namespace

std::vector<std::size_t> prune(Topology& tree, const Layout& layout,
                               const std::function<bool(const Twig&)>& unwanted) {
  std::vector<std::size_t> cut;
  for (std::vector<ClusterPath> routes; (routes = tree.routes()).size() > 1;) {
    const Skeleton skeleton(tree, layout, routes);
    std::optional<Twig> shortest;
    for (const ClusterPath& route : routes) {
      Twig twig = last_branch(route, skeleton, layout);
      if ((!shortest || twig.length < shortest->length) && unwanted(twig))
        shortest = std::move(twig);
    }
    if (!shortest) break;
    for (const std::size_t k : shortest->clusters) cut.push_back(tree.parent[k] = k);
  }
  return cut;
}

}  // namespace midline
