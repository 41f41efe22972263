#include "search/tree_starts.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "graph/graph.hpp"
#include "graph/kmeans.hpp"

namespace midline {
namespace {

/// Lineages start together if each leaves the root within about 66 degrees of their mean heading.
constexpr double kLeastCosine = 0.4;
/// A group is outlined by a node for every so many rows, up to a limit. With 8 nodes, the outer
/// third of a spiral of two turns is nearer to the next turn than to its own next node.
constexpr std::size_t kRowsPerNode = 6;
constexpr std::size_t kMostNodes = 16;

/// The mean direction in which the lineages leave the root, and its least cosine with any of
/// theirs.
std::pair<std::vector<double>, double> common_heading(std::span<const Group> groups,
                                                      const Routes& routes) {
  const std::vector<double> root = groups[routes[0][0]].centre();
  std::map<std::size_t, std::vector<double>> headings;
  std::vector<double> mean(root.size());
  for (const auto& route : routes) {
    if (headings.contains(route[1])) continue;
    std::vector<double>& heading = headings[route[1]] = difference(groups[route[1]].centre(), root);
    normalise(heading);
    add_scaled(mean, 1, heading);
  }
  normalise(mean);
  double cosine = 1;
  for (const auto& [group, heading] : headings) cosine = std::min(cosine, dot(heading, mean));
  return {mean, headings.size() > 1 ? cosine : 1};
}

/// K-means centres of a group, and their spanning tree.
struct Nodes {
  Nodes(const Group& group, Random random) {
    const std::size_t count = std::clamp<std::size_t>(group.size() / kRowsPerNode, 2, kMostNodes);
    const Matrix ordered = select_rows(group.points, by_radius(group.points, group.centre()));
    points =
        refine_centres(group.points, group.weights, spread_centres(ordered, {}, count, random), 3);
    links.resize(points.rows());
    connect(links, points);
  }

  /// The node that is nearest to any of these points.
  [[nodiscard]] std::size_t nearest(const Matrix& others) const {
    std::vector<double> least(points.rows(), kInfinity);
    for (std::size_t i = 0; i < points.rows(); ++i) {
      for (std::size_t k = 0; k < others.rows(); ++k)
        least[i] = std::min(least[i], squared_distance(points[i], others[k]));
    }
    return index_of_min(least);
  }

  /// The node whose way to the nearest of these nodes is longest.
  [[nodiscard]] std::size_t farthest(std::span<const std::size_t> from) const {
    std::vector<double> least(points.rows(), kInfinity);
    for (const std::size_t node : from)
      std::ranges::transform(least, shortest_paths(links, node).distance, least.begin(),
                             std::ranges::min);
    return index_of_max(least);
  }

  [[nodiscard]] Matrix way(std::size_t from, std::size_t to) const {
    const std::vector<std::size_t> next = shortest_paths(links, to).previous;
    std::vector<std::size_t> passed = {from};
    while (passed.back() != to) passed.push_back(next[passed.back()]);
    return select_rows(points, passed);
  }

  Matrix points;
  Graph links;
};

/// The root's node at which all lineages begin.
std::size_t first_node(const std::vector<Nodes>& nodes, const Outline& outline, const Group& root) {
  const Nodes& own = nodes[outline.routes[0][0]];
  if (outline.apart) return own.nearest(Matrix(root.points.cols(), root.centre()));
  std::vector<std::size_t> exits;
  for (const auto& route : outline.routes)
    exits.push_back(route.size() > 1 ? own.nearest(nodes[route[1]].points) : 0);
  return own.farthest(exits);
}

}  // namespace

bool add_lineage(Outline& outline, const std::vector<Matrix>& stages) {
  const auto& route = outline.routes[outline.paths.size()];
  Matrix vertices;
  double length = 0;
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    double entered = 0;
    for (std::size_t i = 0; i < stages[stage].rows(); ++i) {
      if (vertices.rows() > 0)
        length += std::sqrt(squared_distance(vertices[vertices.rows() - 1], stages[stage][i]));
      vertices.append(stages[stage][i]);
      if (i == 0) entered = length;
    }
    const std::size_t k = route[stage];
    outline.forks[k] = outline.middles[k] = std::min(outline.middles[k], (entered + length) / 2);
  }
  outline.paths.push_back(Path::through(vertices, false));
  outline.ends.push_back(length);
  return length > 0;
}

Outline empty_outline(std::size_t groups, const Routes& routes, bool apart) {
  const std::vector<double> unknown(groups, kInfinity);
  return {.routes = routes, .apart = apart, .middles = unknown, .forks = unknown};
}

bool leave_apart(std::span<const Group> groups, const Routes& routes) {
  return routes.size() > 1 && common_heading(groups, routes).second < kLeastCosine;
}

std::optional<Outline> through_centres(std::span<const Group> groups, const Routes& routes,
                                       bool apart) {
  if (groups.size() == 1) return std::nullopt;
  Outline outline = empty_outline(groups.size(), routes, apart);
  std::vector<Matrix> centres;
  for (const Group& group : groups) centres.emplace_back(group.points.cols(), group.centre());
  Matrix& root = centres[routes[0][0]];
  if (!outline.apart) {
    // A short stem gives the lineages one direction to start in.
    double lead = kInfinity;
    for (const auto& route : routes)
      lead = std::min(lead, std::sqrt(squared_distance(root[0], centres[route[1]][0])));
    const std::vector<double> centre(root[0].begin(), root[0].end());
    add_scaled(root[0], -0.3 * lead, common_heading(groups, routes).first);
    root.append(centre);
  }
  for (const auto& route : routes) {
    std::vector<Matrix> stages;
    stages.reserve(route.size());
    for (const std::size_t k : route) stages.push_back(centres[k]);
    if (!add_lineage(outline, stages)) return std::nullopt;
  }
  return outline;
}

std::optional<Outline> through_nodes(std::span<const Group> groups, const Routes& routes,
                                     bool apart, std::uint64_t seed, const Workers& workers) {
  const std::vector<Nodes> nodes =
      workers.map(groups.size(), [&](std::size_t k) { return Nodes(groups[k], Random(seed, 0)); });
  Outline outline = empty_outline(groups.size(), routes, apart);
  const std::size_t first = first_node(nodes, outline, groups[routes[0][0]]);
  for (const auto& route : routes) {
    std::vector<Matrix> stages;
    for (std::size_t stage = 0; stage < route.size(); ++stage) {
      const Nodes& own = nodes[route[stage]];
      const std::size_t entry = stage == 0 ? first : own.nearest(nodes[route[stage - 1]].points);
      stages.push_back(own.way(entry, stage + 1 < route.size()
                                          ? own.nearest(nodes[route[stage + 1]].points)
                                          : own.farthest({&entry, 1})));
    }
    if (!add_lineage(outline, stages)) return std::nullopt;
  }
  return outline;
}

}  // namespace midline
