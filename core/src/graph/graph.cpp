#include "graph/graph.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <queue>
#include <utility>

namespace midline {
namespace {

/// Marks and lists the nodes that `source` reaches.
std::vector<std::size_t> flood(const Graph& graph, std::size_t source, std::vector<bool>& reached) {
  std::vector<std::size_t> found = {source};
  reached[source] = true;
  for (std::size_t k = 0; k < found.size(); ++k) {
    for (const Link& link : graph[found[k]]) {
      if (reached[link.to]) continue;
      reached[link.to] = true;
      found.push_back(link.to);
    }
  }
  return found;
}

std::size_t farthest_from(const Graph& graph, std::size_t source) {
  return index_of_max(shortest_paths(graph, source).distance);
}

}  // namespace

bool Parts::join(std::size_t a, std::size_t b) {
  a = find(a);
  b = find(b);
  parent_[std::max(a, b)] = std::min(a, b);
  return a != b;
}

std::vector<std::size_t> Parts::labels() {
  std::vector<std::size_t> result(parent_.size());
  for (std::size_t node = 0, count = 0; node < result.size(); ++node)
    result[node] = find(node) == node ? count++ : result[find(node)];
  return result;
}

// Prim's algorithm, taking in a whole part at a time.
void connect(Graph& graph, const Matrix& points) {
  std::vector<bool> reached(graph.size());
  std::vector<std::size_t> fresh = flood(graph, 0, reached);
  std::vector<std::size_t> outside;
  for (std::size_t i = 0; i < graph.size(); ++i) {
    if (!reached[i]) outside.push_back(i);
  }
  std::vector<Link> nearest(graph.size(), {0, kInfinity});
  while (!outside.empty()) {
    PointSet added(select_rows(points, fresh));
    std::size_t next = outside[0];
    for (const std::size_t i : outside) {
      const std::size_t k = added.measure(points[i]);
      if (added.squared_distances()[k] < nearest[i].length)
        nearest[i] = {fresh[k], added.squared_distances()[k]};
      if (nearest[i].length < nearest[next].length) next = i;
    }
    const double length = std::sqrt(nearest[next].length);
    graph[next].push_back({nearest[next].to, length});
    graph[nearest[next].to].push_back({next, length});
    fresh = flood(graph, next, reached);
    std::erase_if(outside, [&](std::size_t i) { return reached[i]; });
  }
}

double neighbour_growth(const Graph& neighbours) {
  std::vector<double> ratios;
  for (const std::vector<Link>& links : neighbours) {
    if (links.size() >= 4 && links[links.size() / 4 - 1].length > 0)
      ratios.push_back(links.back().length / links[links.size() / 4 - 1].length);
  }
  return ratios.empty() ? 1 : quantile(ratios, 0.5);
}

ShortestPaths shortest_paths(const Graph& graph, std::size_t source) {
  ShortestPaths paths{std::vector<double>(graph.size(), kInfinity),
                      std::vector<std::size_t>(graph.size(), source)};
  using Entry = std::pair<double, std::size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  paths.distance[source] = 0;
  queue.emplace(0, source);
  while (!queue.empty()) {
    const auto [distance, node] = queue.top();
    queue.pop();
    if (distance > paths.distance[node]) continue;
    for (const Link& link : graph[node]) {
      if (distance + link.length >= paths.distance[link.to]) continue;
      paths.distance[link.to] = distance + link.length;
      paths.previous[link.to] = node;
      queue.emplace(paths.distance[link.to], link.to);
    }
  }
  return paths;
}

std::vector<std::size_t> longest_path(const Graph& tree) {
  const std::size_t one_end = farthest_from(tree, 0);
  const ShortestPaths paths = shortest_paths(tree, one_end);
  std::vector<std::size_t> path = {index_of_max(paths.distance)};
  while (path.back() != one_end) path.push_back(paths.previous[path.back()]);
  return path;
}

// The difference between the distances to two far-apart landmarks is one coordinate. A loop needs
// a second, from landmarks a quarter turn on, and takes the angle between the two.
std::vector<double> graph_coordinate(const Graph& graph, bool closed) {
  const auto between = [&](std::size_t landmark) {
    std::vector<double> difference = shortest_paths(graph, landmark).distance;
    add_scaled(difference, -1, shortest_paths(graph, index_of_max(difference)).distance);
    return difference;
  };
  std::vector<double> coordinate = between(farthest_from(graph, 0));
  const double reach = coordinate[index_of_max(coordinate)];
  if (!closed) {
    for (double& value : coordinate) value = (value + reach) / 2;
    return coordinate;
  }
  const auto halfway =
      std::min_element(coordinate.begin(), coordinate.end(),
                       [](double a, double b) { return std::abs(a) < std::abs(b); });
  const std::vector<double> across =
      between(static_cast<std::size_t>(halfway - coordinate.begin()));
  for (std::size_t i = 0; i < coordinate.size(); ++i) {
    coordinate[i] = (std::atan2(across[i], coordinate[i]) / std::numbers::pi + 1) * reach;
  }
  return coordinate;
}

}  // namespace midline
