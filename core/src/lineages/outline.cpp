#include "lineages/outline.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace midline {
namespace {

/// The way in which the lineages leave the root together, or empty if they go opposite ways.
std::vector<double> common_heading(const Terrain& terrain) {
  std::map<std::size_t, std::vector<double>> headings;
  std::vector<double> mean(terrain.centres.cols());
  for (const ClusterPath& route : terrain.routes) {
    const Point next = terrain.centres[route[1]];
    const auto [entry, fresh] = headings.try_emplace(route[1], next.begin(), next.end());
    if (!fresh) continue;
    add_scaled(entry->second, -1, terrain.centres[route[0]]);
    normalise(entry->second);
    add_scaled(mean, 1, entry->second);
  }
  normalise(mean);
  for (const auto& [cluster, heading] : headings) {
    if (headings.size() > 1 && dot(heading, mean) < 0.4) return {};
  }
  return mean;
}

}  // namespace

std::vector<double> root_pin(const Terrain& terrain) {
  const Point root = terrain.centres[terrain.routes[0][0]];
  if (common_heading(terrain).empty()) return {root.begin(), root.end()};
  return {};
}

Bundle through_centres(const Terrain& terrain) {
  const std::vector<double> heading = common_heading(terrain);
  double lead = kInfinity;
  for (const ClusterPath& route : terrain.routes) {
    lead = std::min(
        lead, std::sqrt(squared_distance(terrain.centres[route[0]], terrain.centres[route[1]])));
  }
  std::vector<Path> paths;
  std::vector<std::vector<double>> positions;
  for (const ClusterPath& route : terrain.routes) {
    Matrix vertices = select_rows(terrain.centres, ClusterPath{route[0]});
    if (!heading.empty()) add_scaled(vertices[0], -0.3 * lead, heading);
    std::vector<double>& along = positions.emplace_back();
    for (const std::size_t cluster : route) {
      const double step = squared_distance(vertices[vertices.rows() - 1], terrain.centres[cluster]);
      along.push_back((along.empty() ? 0 : along.back()) + std::sqrt(step));
      vertices.append(terrain.centres[cluster]);
    }
    paths.push_back(Path::through(vertices, false));
  }

  std::vector<Bundle::Stretch> stretches;
  Matrix forks(paths.size(), paths.size());
  double step = kInfinity;
  double longest = 0;
  for (std::size_t a = 0; a < paths.size(); ++a) {
    stretches.push_back({paths[a], 0, paths[a].length()});
    longest = std::max(longest, paths[a].length());
    step = std::min(step, paths[a].length() / real(4 * terrain.routes[a].size()));
    for (std::size_t b = 0; b < paths.size(); ++b) {
      const std::size_t stage = terrain.parting(a, b);
      forks[a][b] = stage == 0 && heading.empty() ? Bundle::kApart : positions[a][stage];
    }
  }
  return {stretches, forks, std::clamp(step, longest / 400, longest / 32)};
}

}  // namespace midline
