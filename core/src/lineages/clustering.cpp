#include "lineages/clustering.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/kmeans.hpp"
#include "graph/neighbours.hpp"
#include "lineages/twigs.hpp"
#include "search/search_sample.hpp"

namespace midline {
namespace {

/// Clusters that merely tile a thick cloud leave up to this much room between them.
constexpr double kLeastClearance = 2.8;

/// Scattered rows would make wide clusters of their own, which seem to join everything.
Sample without_strays(const Sample& sample, const Workers& workers) {
  std::vector<double> apart;
  for (const auto& links : nearest_neighbours(sample.points, 5, workers))
    apart.push_back(links.empty() ? 0 : links.back().length);
  std::vector<double> scratch = apart;
  const double limit = 2.0 * quantile(scratch, 0.85);
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < apart.size(); ++i) {
    if (apart[i] <= limit) kept.push_back(i);
  }
  return sample.subset(kept);
}

/// The nearest centre. A row with missing values is placed by those that it has.
std::size_t nearest_centre(PointSet& set, const Matrix& centres, Point row) {
  if (!std::isnan(sum(row))) return set.measure(row);
  std::vector<double> squared(centres.rows());
  for (std::size_t k = 0; k < centres.rows(); ++k) {
    for (std::size_t j = 0; j < row.size(); ++j)
      squared[k] += std::isnan(row[j]) ? 0 : square(row[j] - centres[k][j]);
  }
  return index_of_min(squared);
}

std::size_t commonest_centre(const Matrix& centres, const Matrix& rows) {
  PointSet set(centres);
  std::vector<double> votes(centres.rows());
  for (std::size_t i = 0; i < rows.rows(); ++i) ++votes[nearest_centre(set, centres, rows[i])];
  return index_of_max(votes);
}

/// The rows nearest to each centre. Centres that are left with none are removed.
std::vector<Group> gather(const Sample& sample, Matrix& centres) {
  std::vector<std::vector<std::size_t>> members(centres.rows());
  PointSet set(centres);
  for (std::size_t i = 0; i < sample.size(); ++i)
    members[set.measure(sample.points[i])].push_back(i);
  std::vector<Group> groups;
  std::vector<std::size_t> kept;
  for (std::size_t k = 0; k < members.size(); ++k) {
    if (members[k].empty()) continue;
    kept.push_back(k);
    groups.push_back(
        make_group(select_rows(sample.points, members[k]), select(sample.copies, members[k])));
  }
  centres = select_rows(centres, kept);
  return groups;
}

void list_depth_first(const Topology& tree, std::size_t cluster, std::vector<std::size_t>& order) {
  order.push_back(cluster);
  for (const std::size_t child : tree.children(cluster)) list_depth_first(tree, child, order);
}

std::vector<std::int32_t> label_rows(const Problem& problem, const Rows& rows,
                                     const Matrix& centres) {
  std::vector<std::int32_t> labels(rows.size(), -1);
  const Chunks chunks(rows.size(), rows.points.cols());
  problem.workers.run(chunks.count(), [&](std::size_t chunk) {
    PointSet set(centres);
    Blocks blocks(rows, &problem.frame, chunks.begin(chunk), chunks.end(chunk));
    while (blocks.next()) {
      for (std::size_t i = 0; i < blocks.count(); ++i) {
        const Point row = blocks.row(i);
        if (std::all_of(row.begin(), row.end(), [](double x) { return std::isnan(x); })) continue;
        labels[blocks.first() + i] = static_cast<std::int32_t>(nearest_centre(set, centres, row));
      }
    }
  });
  return labels;
}

}  // namespace

// Many small clusters trace every branch, and also grow twigs across a thick one. Those are cut,
// and their rows go to the centres that remain.
FoundClusters find_clusters(const Problem& problem, const Rows& rows) {
  Sample sample = first_rows(problem, 2 * kSearchRows);
  const Components space = search_space(sample, problem.workers);
  sample.points = space.reduce(sample.points);
  sample = without_strays(sample, problem.workers);

  Random random(problem.options.seed, 0);
  const std::size_t count = cell(0.7 * std::sqrt(real(sample.size())), 49);
  Matrix centres = refine_centres(sample.points, tempered(sample.weights),
                                  spread_centres(sample.points, {}, count, random), 30);
  const std::vector<Group> groups = gather(sample, centres);
  const Layout layout(groups);
  Topology tree = link(layout, {commonest_centre(space.lift(centres), problem.roots)});
  double deepest = 0;
  for (const ClusterPath& route : tree.routes()) {
    double depth = 0;
    for (const std::size_t k : route) depth += layout.apart(k, tree.parent[k]);
    deepest = std::max(deepest, depth);
  }
  prune(tree, layout, [&](const Twig& twig) {
    std::size_t size = 0;
    for (const std::size_t k : twig.clusters) size += groups[k].size();
    // A root that was named a little short of the end must not make a lineage of the rest.
    const bool behind = twig.fork == tree.root && twig.length < 0.3 * deepest;
    return twig.clearance < kLeastClearance || behind ||
           size < std::max<std::size_t>(8, sample.size() / groups.size() / 2);
  });

  std::vector<std::size_t> order;
  list_depth_first(tree, tree.root, order);
  FoundClusters found{label_rows(problem, rows, space.lift(select_rows(centres, order))), {}};
  for (const std::size_t k : order) {
    const auto parent = std::find(order.begin(), order.end(), tree.parent[k]);
    found.tree.parent.push_back(static_cast<std::size_t>(parent - order.begin()));
  }
  return found;
}

}  // namespace midline
