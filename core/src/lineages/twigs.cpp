#include "lineages/twigs.hpp"

#include <algorithm>
#include <cmath>

#include "starts/graph.hpp"

namespace midline {
namespace {

Graph as_graph(const Layout& layout, const Topology& tree) {
  Graph graph(layout.size());
  for (std::size_t k = 0; k < graph.size(); ++k) {
    const std::size_t parent = tree.parent[k];
    if (parent == k) continue;
    graph[k].push_back({parent, layout.apart(k, parent)});
    graph[parent].push_back({k, layout.apart(k, parent)});
  }
  return graph;
}

/// Of the points on the rest of the tree that are as far along it from the fork as the twig's tip
/// is (or at a nearer end), the nearest to that tip.
std::vector<double> counterpart(const Layout& layout, const Graph& graph, std::size_t fork,
                                const Route& twig) {
  const ShortestPaths from_fork = shortest_paths(graph, fork);
  const double length = from_fork.distance[twig.back()];
  const Point tip = layout.centre(twig.back());
  std::vector<double> best;
  for (std::size_t k = 0; k < graph.size(); ++k) {
    const std::size_t before = from_fork.previous[k];
    const double near = from_fork.distance[before];
    const double far = from_fork.distance[k];
    if (k == fork || near >= length || (far < length && graph[k].size() > 1) ||
        std::count(twig.begin(), twig.end(), k) > 0)
      continue;
    const double share = far > length ? (length - near) / (far - near) : 1;
    std::vector<double> point(tip.size());
    add_scaled(point, 1 - share, layout.centre(before));
    add_scaled(point, share, layout.centre(k));
    if (best.empty() || squared_distance(point, tip) < squared_distance(best, tip)) best = point;
  }
  return best;
}

}  // namespace

Route spurious_twig(const Layout& layout, std::span<const Group> clusters, const Topology& tree) {
  const std::vector<Route> routes = tree.routes();
  if (routes.size() == 1) return {};
  const Graph graph = as_graph(layout, tree);
  const std::size_t root = routes[0][0];
  const std::vector<double> depth = shortest_paths(graph, root).distance;

  Route shortest;
  double least = kInfinity;
  for (const Route& route : routes) {
    auto first = route.end() - 1;
    while (tree.children(*(first - 1)).size() == 1) --first;
    const std::size_t fork = *(first - 1);
    const Route twig(first, route.end());
    const double length = depth[twig.back()] - depth[fork];
    if (length >= least) continue;

    std::size_t rows = 0;
    for (const std::size_t k : twig) rows += clusters[k].size();
    // A root that was named a little short of the end must not make a lineage of the rest.
    const bool stub = fork == root && length < 0.2 * depth[index_of_max(depth)];
    std::vector<double> between = counterpart(layout, graph, fork, twig);
    if (!between.empty()) {
      add_scaled(between, 1, layout.centre(twig.back()));
      scale_by(between, 0.5);
    }
    const bool opposite = graph[fork].size() == 2;
    if (rows < 8 || stub || between.empty() || (!opposite && layout.covers(between, 1.3))) {
      shortest = twig;
      least = length;
    }
  }
  return shortest;
}

}  // namespace midline
