#include "search/clusters/arrangement.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/graph.hpp"
#include "graph/kmeans.hpp"
#include "search/clusters/cheapest_tree.hpp"
#include "search/clusters/request.hpp"
#include "support/require.hpp"

namespace midline {
namespace {

/// A gap cuts clusters off when it is this many thicknesses wide, and this many times the median
/// of the others. The widest in the real trees of the benchmarks, and in simulated clumps, pass.
constexpr double kWideGap = 10;
constexpr double kUnusualGap = 6;
/// The middle of a ring is this many standard deviations from its clusters. Those that
/// tile the real time courses of the benchmarks seldom leave as much.
constexpr double kHole = 5;

std::vector<std::size_t> all_of(const TreeCosts& costs) {
  std::vector<std::size_t> all(costs.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// Root rows in clusters that adjoin are in one place. Each place with a fair share of them has a
/// root: the cluster that holds most, or a found tip.
std::vector<std::size_t> root_places(const TreeCosts& costs, const Clusters& clusters) {
  const std::vector<double>& votes = clusters.root_votes;
  if (votes.empty()) return clusters.terminals.roots;
  const double most = std::ranges::max(votes);
  const auto voted = [&](std::size_t k) {
    return votes[k] >= most / 20 || clusters.terminals.is_root(k);
  };
  const Topology tree = cheapest_tree(costs, clusters.terminals, all_of(costs));
  Parts places(costs.size());
  for (std::size_t a = 0; a < costs.size(); ++a) {
    for (std::size_t b = 0; b < costs.size() && voted(a); ++b) {
      const bool follows = tree.parent[a] == b && costs.gap(a, b) < kWideGap;
      if (voted(b) && (follows || costs.touch(a, b))) places.join(a, b);
    }
  }
  std::vector<double> totals(costs.size());
  for (std::size_t k = 0; k < costs.size(); ++k) totals[places.find(k)] += votes[k];
  std::vector<std::size_t> roots = clusters.terminals.roots;
  const double enough = std::ranges::max(totals) / 4;
  totals[places.find(roots[0])] = 0;
  std::vector<double> claims = votes;
  for (const std::size_t tip : clusters.terminals.ends)
    claims[tip] += clusters.terminals.found ? most : -most;
  const std::vector<std::size_t> order = sorted_order(claims);
  for (const std::size_t k : std::vector(order.rbegin(), order.rend())) {
    if (std::exchange(totals[places.find(k)], 0) >= enough) roots.push_back(k);
  }
  return roots;
}

/// The clusters that can be reached from a root over gaps like the others', and those on the way
/// to any that must be.
std::vector<std::size_t> connected(const TreeCosts& costs, const std::vector<std::size_t>& roots,
                                   const std::vector<std::size_t>& required) {
  Topology spanning{roots, all_of(costs)};
  std::vector<std::size_t> entered;
  std::vector<double> gap(costs.size(), kInfinity);
  std::vector<std::size_t> outside = all_of(costs);
  std::erase_if(outside, [&](std::size_t k) { return spanning.holds(k); });
  for (std::vector<std::size_t> added = roots; !outside.empty(); std::erase(outside, added[0])) {
    for (const std::size_t from : added) {
      for (const std::size_t k : outside) {
        if (costs.gap(from, k) >= gap[k]) continue;
        gap[k] = costs.gap(from, k);
        spanning.parent[k] = from;
      }
    }
    added.assign(1, outside[index_of_min(select(gap, outside))]);
    entered.push_back(added[0]);
  }
  if (entered.size() < 2) return all_of(costs);

  std::vector<double> gaps = select(gap, entered);
  std::sort(gaps.begin(), gaps.end());
  const double widest = std::max(kWideGap, kUnusualGap * gaps[(gaps.size() - 1) / 2]);
  for (const std::size_t end : required) {
    for (const std::size_t k : spanning.route_to(end)) gap[k] = 0;
  }
  // A root that lies apart from everything must still lead somewhere.
  gap[entered[0]] = 0;
  std::vector<std::size_t> members = roots;
  for (const std::size_t k : entered) {
    if (gap[k] <= widest && std::ranges::count(members, spanning.parent[k]) > 0)
      members.push_back(k);
  }
  std::sort(members.begin(), members.end());
  return members;
}

/// Whether the rows keep away from the middle of a ring, in its plane. Clusters that curve round it
/// are too wide to show that by their deviations.
bool is_hollow(const ClusterPath& ring, std::span<const Group> groups) {
  constexpr double kLeastRadius = 0.5;
  Matrix centres;
  for (const std::size_t k : ring) centres.append(groups[k].centre());
  const std::vector<double> even(ring.size(), 1);
  const Components plane = principal_components(centres, even, weighted_mean(centres, even));
  if (plane.variances.size() < 2) return false;
  std::vector<double> radii;
  for (const std::size_t k : ring) {
    const Matrix scores = plane.reduce(groups[k].points);
    for (std::size_t i = 0; i < scores.rows(); ++i)
      radii.push_back(std::hypot(scores[i][0], scores[i][1]));
  }
  return quantile(radii, 0.005) > kLeastRadius * quantile(radii, 0.5);
}

/// A ring is closed by a link that is as good as its others, and has nothing in its middle. A few
/// clumps in many columns are all about as far from each other, and make none.
bool is_ring(const ClusterPath& ring, const TreeCosts& costs, const Layout& layout,
             std::span<const Group> groups, std::size_t a, std::size_t b) {
  constexpr std::size_t kFewestClumps = 5;
  if (ring.size() < 3) return false;
  bool unbroken = true;
  std::vector<double> gaps;
  std::vector<double> middle(layout.centre(0).size());
  for (std::size_t k = 0; k < ring.size(); ++k) {
    const std::size_t next = ring[(k + 1) % ring.size()];
    unbroken = unbroken && costs.meet(ring[k], next);
    gaps.push_back(costs.gap(ring[k], next));
    add_scaled(middle, 1 / real(ring.size()), layout.centre(ring[k]));
  }
  if (unbroken && is_hollow(ring, groups)) return true;
  const bool closed = costs.touch(a, b) || (ring.size() >= kFewestClumps &&
                                            costs.gap(a, b) < 1.25 * quantile(gaps, 0.5));
  return closed && std::ranges::all_of(
                       ring, [&](std::size_t k) { return layout.deviations(middle, k) > kHole; });
}

/// Only the shortest way round counts, so that a bend with a short cut beside it is no ring.
std::vector<ClusterPath> rings_of(const Topology& tree, const TreeCosts& costs,
                                  const Layout& layout, std::span<const Group> groups) {
  Graph adjoining(costs.size());
  const auto adjoin = [&](std::size_t a, std::size_t b) {
    adjoining[a].push_back({b, layout.apart(a, b)});
    adjoining[b].push_back({a, layout.apart(a, b)});
  };
  std::vector<std::pair<std::size_t, std::size_t>> others;
  std::vector<double> lengths;
  for (std::size_t a = 0; a < costs.size(); ++a) {
    if (tree.parent[a] != a) adjoin(a, tree.parent[a]);
    for (const std::size_t b : costs.near(a)) {
      const bool listed = b < a && std::ranges::count(costs.near(b), a) > 0;
      if (listed || tree.parent[a] == b || tree.parent[b] == a || !tree.holds(a)) continue;
      others.emplace_back(a, b);
      lengths.push_back(costs.link(a, b));
    }
  }
  std::vector<ClusterPath> rings;
  for (const std::size_t k : sorted_order(lengths)) {
    const auto [a, b] = others[k];
    const ShortestPaths paths = shortest_paths(adjoining, a);
    if (std::isinf(paths.distance[b])) continue;
    ClusterPath ring = {b};
    while (ring.back() != a) ring.push_back(paths.previous[ring.back()]);
    const bool closes = is_ring(ring, costs, layout, groups, a, b);
    if (closes || costs.touch(a, b)) adjoin(a, b);
    if (closes) rings.push_back(std::move(ring));
  }
  return rings;
}

/// Clusters that lie on top of each other give a lineage no direction.
void check_extent(const Layout& layout, const Topology& tree, const Clusters& clusters) {
  double widest = 0;
  for (std::size_t k = 0; k < layout.size(); ++k) widest = std::max(widest, layout.apart(0, k));
  for (const ClusterPath& route : tree.routes()) {
    const auto away = [&](std::size_t k) { return layout.apart(route[0], k) > 1e-9 * widest; };
    require(route.size() == 1 || std::any_of(route.begin(), route.end(), away),
            in_quotes(clusters.labels[clusters.numbers[route.back()]]) +
                " has the same centre as the root, so no curve leads to it. Merge the two.");
  }
}

}  // namespace

std::vector<ClusterPath> paths_of(const Topology& tree, const Clusters& clusters) {
  std::vector<ClusterPath> routes = tree.routes();
  for (ClusterPath& route : routes) {
    for (std::size_t& cluster : route) cluster = clusters.numbers[cluster];
  }
  return routes;
}

std::vector<Edge> Arrangement::edges(const Clusters& clusters) const {
  std::vector<Edge> found;
  std::vector<bool> reached(tree.parent.size());
  for (const ClusterPath& route : tree.routes()) {
    for (const std::size_t to : std::span(route).subspan(1)) {
      if (reached[to]) continue;
      reached[to] = true;
      const std::size_t from = tree.parent[to];
      found.push_back({clusters.numbers[from], clusters.numbers[to], support[from][to]});
    }
  }
  return found;
}

std::vector<Edge> Arrangement::rivals(const Clusters& clusters) const {
  std::vector<Edge> found;
  for (std::size_t to = 0; to < tree.parent.size(); ++to) {
    for (std::size_t from = 0; from < tree.parent.size(); ++from) {
      if (from != tree.parent[to] && support[from][to] > 0)
        found.push_back({clusters.numbers[from], clusters.numbers[to], support[from][to]});
    }
  }
  std::stable_sort(found.begin(), found.end(),
                   [](const Edge& a, const Edge& b) { return a.support > b.support; });
  return found;
}

Matrix Arrangement::islands(const Clusters& clusters) const {
  constexpr std::size_t kPoints = 5;
  Matrix points;
  for (std::size_t k = 0; k < tree.parent.size(); ++k) {
    if (tree.holds(k)) continue;
    const Group& group = clusters.groups[k];
    Random random(0, k);
    const Matrix centres = refine_centres(group.points, group.weights,
                                          spread_centres(group.points, {}, kPoints, random), 10);
    for (std::size_t i = 0; i < centres.rows(); ++i) points.append(centres[i]);
  }
  return points;
}

Arrangement arrange(const Clusters& clusters, const LineageOptions& options,
                    const Workers& workers) {
  const std::vector<Group> groups = reduced(clusters.groups, clusters.space);
  const Layout layout(groups);
  TreeCosts costs(layout, groups, clusters.terminals.roots[0], workers);
  costs.heed(clusters.times);
  Terminals terminals = clusters.terminals;
  terminals.roots = root_places(costs, clusters);
  const std::vector<std::size_t> members = connected(
      costs, terminals.roots, terminals.found ? std::vector<std::size_t>{} : terminals.ends);
  Topology tree = cheapest_tree(costs, terminals, members);
  check_extent(layout, tree, clusters);
  std::vector<ClusterPath> rings = rings_of(tree, costs, layout, groups);
  std::vector<Topology> resampled =
      resampled_trees(costs, terminals, members, options.resamples, options.seed, workers);
  Matrix support = edge_support(resampled, costs.size());
  return {std::move(tree), std::move(resampled), std::move(support), std::move(rings)};
}

}  // namespace midline
