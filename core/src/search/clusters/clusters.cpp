#include "search/clusters/clusters.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/clusters/found.hpp"
#include "search/clusters/places.hpp"
#include "search/clusters/request.hpp"
#include "search/clusters/scattered.hpp"
#include "search/clusters/times.hpp"
#include "support/require.hpp"

namespace midline {
namespace {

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

/// Draws rows from each cluster that has any.
void draw(Clusters& clusters, const Problem& problem, const Rows& rows,
          const LineageOptions& options) {
  std::vector<Group> all = draw_groups(rows, problem.frame, clusters.of_rows(options),
                                       clusters.labels.size(), options.seed, problem.workers);
  clusters.centres = {};
  clusters.numbers.clear();
  clusters.groups.clear();
  for (std::size_t k = 0; k < all.size(); ++k) {
    const bool empty = all[k].size() == 0;
    clusters.centres.append(empty ? std::vector(rows.points.cols(), kNaN) : all[k].centre());
    if (empty) continue;
    clusters.numbers.push_back(k);
    clusters.groups.push_back(std::move(all[k]));
  }
  problem.frame.leave(clusters.centres.values());
  require(!clusters.groups.empty(),
          "no usable row has a cluster. Leave out the clusters, and they will be found.");
}

/// Clusters that the user named stay.
void set_aside_scattered(Clusters& clusters, const Terminals& named, const Workers& workers) {
  const auto scattered = workers.map(clusters.groups.size(), [&](std::size_t k) {
    return !named.is_root(k) && !named.is_end(k) && is_scattered(clusters.groups, k);
  });
  clusters.scattered.clear();
  for (std::size_t k = scattered.size(); k-- > 0;) {
    if (!scattered[k]) continue;
    clusters.scattered.insert(clusters.scattered.begin(), clusters.numbers[k]);
    clusters.numbers.erase(clusters.numbers.begin() + static_cast<std::ptrdiff_t>(k));
    clusters.groups.erase(clusters.groups.begin() + static_cast<std::ptrdiff_t>(k));
  }
}

void draw_given(Clusters& clusters, const Problem& problem, const Rows& rows,
                const LineageOptions& options) {
  draw(clusters, problem, rows, options);
  set_aside_scattered(clusters, named_terminals(options, clusters), problem.workers);
  clusters.space = components_of(clusters.groups, problem.workers);
}

/// Gives each label that lies in several places a cluster for each. Returns whether any does.
bool split_labels(Clusters& clusters, const Problem& problem, const Rows& rows,
                  const LineageOptions& options) {
  std::vector<Places> places(options.labels.size());
  const std::vector<Group> groups = reduced(clusters.groups, clusters.space);
  const std::size_t root = named_terminals(options, clusters).roots[0];
  std::vector<Places> forked = places_on_branches(groups, root, problem.workers);
  problem.workers.run(groups.size(), [&](std::size_t k) {
    Places& own = places[clusters.numbers[k]] = places_of(groups, k);
    if (own.count == 1) own = std::move(forked[k]);
    if (own.count > 1) own.points = clusters.space.lift(own.points);
  });
  if (std::ranges::all_of(places, [](const Places& own) { return own.count == 1; })) return false;

  clusters.labels.clear();
  clusters.sources.clear();
  for (std::size_t k = 0; k < places.size(); ++k) {
    for (std::size_t part = 1; part <= places[k].count; ++part) {
      std::string name = options.labels[k];
      while (places[k].count > 1 && std::ranges::count(options.labels, name) > 0)
        name += " (" + std::to_string(part) + ")";
      clusters.labels.push_back(std::move(name));
      clusters.sources.push_back(k);
    }
  }
  clusters.relabelled = relabel(problem, rows, options.clusters, places);
  return true;
}

Clusters given_clusters(const Problem& problem, const Rows& rows, const LineageOptions& options) {
  Clusters clusters;
  clusters.labels = options.labels;
  clusters.sources.resize(options.labels.size());
  std::iota(clusters.sources.begin(), clusters.sources.end(), 0);
  draw_given(clusters, problem, rows, options);
  if (split_labels(clusters, problem, rows, options)) draw_given(clusters, problem, rows, options);
  clusters.terminals = named_terminals(options, clusters);
  return clusters;
}

Clusters found_clusters(const Problem& problem, const Rows& rows, const LineageOptions& options) {
  FoundClusters found = find_clusters(problem, rows);
  Clusters clusters;
  for (std::size_t k = 0; k < found.count; ++k) clusters.labels.push_back(std::to_string(k));
  clusters.relabelled = std::move(found.labels);
  draw(clusters, problem, rows, options);
  clusters.space = components_of(clusters.groups, problem.workers);
  clusters.terminals = {.roots = {0}, .found = true};
  for (std::size_t k = 0; k < clusters.numbers.size(); ++k) {
    if (std::ranges::count(found.tips, clusters.numbers[k]) > 0)
      clusters.terminals.ends.push_back(k);
  }
  return clusters;
}

}  // namespace

Clusters gather_clusters(const Problem& problem, const Rows& rows, const LineageOptions& options) {
  Clusters clusters = options.clusters.empty() ? found_clusters(problem, rows, options)
                                               : given_clusters(problem, rows, options);
  if (!options.root_rows.empty()) clusters.root_votes = root_votes(options, clusters);
  clusters.times = cluster_times(clusters, options);
  return clusters;
}

}  // namespace midline
