#include "midline/lineages.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "checks/plain_findings.hpp"
#include "fit_curve.hpp"
#include "lineages/clustering.hpp"
#include "lineages/doubts.hpp"
#include "lineages/request.hpp"
#include "lineages/scattered.hpp"
#include "search/fit_tree.hpp"
#include "search/problem.hpp"
#include "support/require.hpp"

namespace midline {
namespace {

/// The clusters that make the tree.
struct Present {
  /// Their numbers among all the clusters.
  std::vector<std::size_t> numbers;
  std::vector<Group> groups;
  Matrix all_centres;
};

Present sample_clusters(const Problem& problem, const Rows& rows,
                        std::span<const std::int32_t> labels, std::size_t count) {
  std::vector<Group> groups =
      draw_groups(rows, problem.frame, labels, count, problem.options.seed, problem.workers);
  Present present;
  for (std::size_t k = 0; k < count; ++k) {
    const bool empty = groups[k].size() == 0;
    present.all_centres.append(empty ? std::vector(rows.points.cols(), kNaN) : groups[k].centre());
    if (empty) continue;
    present.numbers.push_back(k);
    present.groups.push_back(std::move(groups[k]));
  }
  problem.frame.leave(present.all_centres.values());
  return present;
}

/// Removes the scattered clusters, unless the user named them, and returns their numbers.
std::vector<std::size_t> set_aside_scattered(Present& present, const Terminals& named,
                                             const Workers& workers) {
  std::vector<std::uint8_t> scattered(present.groups.size());
  workers.run(scattered.size(), [&](std::size_t k) {
    scattered[k] = k != named.root && !named.is_end(k) && is_scattered(present.groups, k) ? 1 : 0;
  });
  Present kept{{}, {}, std::move(present.all_centres)};
  std::vector<std::size_t> removed;
  for (std::size_t k = 0; k < scattered.size(); ++k) {
    (scattered[k] == 1 ? removed : kept.numbers).push_back(present.numbers[k]);
    if (scattered[k] == 0) kept.groups.push_back(std::move(present.groups[k]));
  }
  present = std::move(kept);
  return removed;
}

Components components_of(const std::vector<Group>& groups, const Workers& workers) {
  Sample sample;
  for (const Group& group : groups) {
    const double total = sum(group.weights);
    for (std::size_t i = 0; i < group.size(); ++i) {
      sample.points.append(group.points[i]);
      sample.weights.push_back(group.weights[i] / total * std::sqrt(real(group.size())));
    }
  }
  return search_space(sample, workers);
}

/// Clusters that lie on top of each other give a lineage no direction.
void check_extent(const Layout& layout, const std::vector<ClusterPath>& routes,
                  const Present& present, const LineageOptions& options) {
  double widest = 0;
  for (std::size_t k = 0; k < layout.size(); ++k) widest = std::max(widest, layout.apart(0, k));
  for (const ClusterPath& route : routes) {
    const auto away = [&](std::size_t k) { return layout.apart(route[0], k) > 1e-9 * widest; };
    if (route.size() == 1 || std::any_of(route.begin(), route.end(), away)) continue;
    throw InputError(quoted(options.labels.at(present.numbers[route.back()])) +
                     " has the same centre as the root, so no curve leads to it. Merge the two.");
  }
}

/// The clusters that would be leaves, had they stood apart from the rest.
std::vector<std::size_t> absorbed_leaves(const Topology& joined, const Layout& layout,
                                         const Terminals& terminals, const Present& present) {
  std::vector<std::size_t> found;
  for (const ClusterPath& route : link(layout, terminals).routes()) {
    if (!joined.children(route.back()).empty()) found.push_back(present.numbers[route.back()]);
  }
  return found;
}

FittedTree single_curve(Problem problem, const Observer& observer) {
  const Fit fit = fit_curve(problem, observer);
  return {{fit.curve}, {fit.df}, 0, fit.stop};
}

/// The tree's edges in the order in which the routes meet them.
std::vector<Edge> edges_of(const std::vector<ClusterPath>& routes, const Matrix& support,
                           const std::vector<std::size_t>& numbers) {
  std::vector<Edge> edges;
  std::set<std::size_t> reached;
  for (const ClusterPath& route : routes) {
    for (std::size_t k = 1; k < route.size(); ++k) {
      if (reached.insert(route[k]).second)
        edges.push_back(
            {numbers[route[k - 1]], numbers[route[k]], support[route[k - 1]][route[k]]});
    }
  }
  return edges;
}

std::vector<Edge> rivals_of(const Topology& tree, const Matrix& support,
                            const std::vector<std::size_t>& numbers) {
  std::vector<Edge> rivals;
  for (std::size_t to = 0; to < numbers.size(); ++to) {
    for (std::size_t from = 0; from < numbers.size(); ++from) {
      if (from != tree.parent[to] && support[from][to] > 0)
        rivals.push_back({numbers[from], numbers[to], support[from][to]});
    }
  }
  std::stable_sort(rivals.begin(), rivals.end(),
                   [](const Edge& a, const Edge& b) { return a.support > b.support; });
  return rivals;
}

}  // namespace

Lineages lineages(MatrixView points, const LineageOptions& options,
                  const std::function<void()>& poll) {
  check_options(options, points.rows());
  FitOptions common;
  common.weights = options.weights;
  common.closed = false;
  common.df = options.df;
  common.root = options.root_rows;
  common.standardize = options.standardize;
  common.missing = options.missing;
  common.seed = options.seed;
  common.threads = options.threads;
  const Observer observer{{}, poll};
  const LocalSource source(points, common, poll);
  const Problem problem = prepare(source, common, observer);

  std::optional<FoundClusters> found;
  if (options.clusters.empty()) found = find_clusters(problem, source.local());
  Present present =
      found ? sample_clusters(problem, source.local(), found->labels, found->tree.parent.size())
            : sample_clusters(problem, source.local(), options.clusters, options.labels.size());
  require(!found || present.numbers.size() == found->tree.parent.size(),
          "too few rows are complete to find clusters. Fill in the missing values.");
  SetAside aside;
  if (!found) {
    aside.scattered =
        set_aside_scattered(present, find_terminals(options, present.numbers), problem.workers);
  }
  const Terminals terminals = found ? Terminals{} : find_terminals(options, present.numbers);

  const Components space = components_of(present.groups, problem.workers);
  const std::vector<Group> clusters = reduced(present.groups, space);
  const Layout layout(clusters);
  const Topology topology = found ? found->tree : join(layout, terminals);
  std::vector<ClusterPath> routes = topology.routes();
  if (!found) check_extent(layout, routes, present, options);
  const Matrix support =
      edge_support(clusters, terminals, options.resamples, options.seed, problem.workers);

  FittedTree fitted = clusters.size() == 1 ? single_curve(problem, observer)
                                           : fit_tree(problem, present.groups, routes, space);
  std::vector<Edge> edges = edges_of(routes, support, present.numbers);
  for (ClusterPath& route : routes) {
    for (std::size_t& cluster : route) cluster = present.numbers[cluster];
  }
  Lineages result{
      .tree = Tree({std::move(routes), std::move(fitted.curves), std::move(edges), fitted.blur}),
      .centres = std::move(present.all_centres),
      .rivals = rivals_of(topology, support, present.numbers),
      .df = std::move(fitted.df),
      .converged = fitted.converged()};
  result.rows = result.tree.project(points, {options.missing, options.threads, poll});
  if (found) {
    result.clusters = std::move(found->labels);
  } else {
    aside.absorbed = absorbed_leaves(topology, layout, terminals, present);
    result.warnings = doubts(result, options, aside);
  }
  result.findings = plain_findings(problem, result.tree, result.rows, fitted.stop);
  if (auto warning = unmet_df(common, std::ranges::max(result.df)))
    result.warnings.push_back(std::move(*warning));
  return result;
}

}  // namespace midline
