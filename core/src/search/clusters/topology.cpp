#include "search/clusters/topology.hpp"

namespace midline {

ClusterPath Topology::route_to(std::size_t cluster) const {
  ClusterPath route = {cluster};
  while (parent[route.back()] != route.back()) route.push_back(parent[route.back()]);
  std::reverse(route.begin(), route.end());
  return route;
}

std::vector<ClusterPath> Topology::routes() const {
  std::vector<bool> has_child(parent.size());
  for (std::size_t k = 0; k < parent.size(); ++k) {
    if (parent[k] != k) has_child[parent[k]] = true;
  }
  std::vector<ClusterPath> found;
  for (std::size_t k = 0; k < parent.size(); ++k) {
    if (holds(k) && !has_child[k]) found.push_back(route_to(k));
  }
  std::stable_sort(found.begin(), found.end(),
                   [](const ClusterPath& a, const ClusterPath& b) { return a.size() > b.size(); });
  return found;
}

}  // namespace midline
