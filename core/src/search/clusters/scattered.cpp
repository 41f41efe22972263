#include "search/clusters/scattered.hpp"

#include <algorithm>

#include "support/numeric.hpp"

namespace midline {
namespace {

double variance_along(const Group& group, Point centre, Point direction) {
  const double middle = dot(centre, direction);
  double total = 0;
  for (std::size_t i = 0; i < group.size(); ++i)
    total += group.weights[i] * square(dot(group.points[i], direction) - middle);
  return total / sum(group.weights);
}

/// The cluster of the nearest other row.
std::size_t host(std::span<const Group> clusters, std::size_t own, std::size_t row) {
  std::size_t found = own;
  double least = kInfinity;
  for (std::size_t k = 0; k < clusters.size(); ++k) {
    for (std::size_t i = 0; i < clusters[k].size(); ++i) {
      const double squared = squared_distance(clusters[k].points[i], clusters[own].points[row]);
      if (squared >= least || (k == own && i == row)) continue;
      least = squared;
      found = k;
    }
  }
  return found;
}

}  // namespace

// Stages may overlap, and a stage may be wide. It is scattered when its rows mostly lie in other
// clusters, and it is also far wider than those, in the directions that lead to them.
bool is_scattered(std::span<const Group> clusters, std::size_t which) {
  constexpr std::size_t kEnoughRows = 40;
  const Group& group = clusters[which];
  const std::size_t tried = std::min(group.size(), kEnoughRows);
  std::vector<std::size_t> hosts;
  for (std::size_t i = 0; i < tried; ++i) {
    const std::size_t k = host(clusters, which, i);
    if (k != which) hosts.push_back(k);
    if (real(i + 1 - hosts.size()) > 0.45 * real(tried)) return false;
  }
  const std::vector<double> centre = group.centre();
  double own = 0;
  double theirs = 0;
  for (const std::size_t k : hosts) {
    const std::vector<double> their_centre = clusters[k].centre();
    std::vector<double> direction = their_centre;
    add_scaled(direction, -1, centre);
    normalise(direction);
    own += variance_along(group, centre, direction);
    theirs += variance_along(clusters[k], their_centre, direction);
  }
  return theirs > 0 && own > 3.0 * theirs;
}

}  // namespace midline
