#include "lineages/terrain.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace midline {

Terrain::Terrain(std::span<const Group> groups, std::vector<ClusterPath> from_root)
    : routes(std::move(from_root)) {
  std::vector<std::size_t> first;
  for (const Group& group : groups) {
    centres.append(group.centre());
    first.push_back(std::exchange(rows, rows + group.size()));
  }

  for (const ClusterPath& route : routes) {
    Candidates& own = lineages.emplace_back();
    for (const std::size_t k : route) {
      own.begin.push_back(own.row.size());
      // A cluster weighs the root of its size, so that a rare stage holds the curve beside a common
      // one.
      const double total = sum(groups[k].weights);
      for (std::size_t i = 0; i < groups[k].size(); ++i) {
        own.points.append(groups[k].points[i]);
        own.weights.push_back(groups[k].weights[i] / total * std::sqrt(real(groups[k].size())));
        own.row.push_back(first[k] + i);
      }
    }
    own.begin.push_back(own.row.size());
  }
}

std::size_t Terrain::parting(std::size_t a, std::size_t b) const {
  return static_cast<std::size_t>(std::ranges::mismatch(routes[a], routes[b]).in1 -
                                  routes[a].begin() - 1);
}

}  // namespace midline
