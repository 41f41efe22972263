#include "search/clusters/places.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/graph.hpp"
#include "search/clusters/branches.hpp"
#include "search/clusters/contacts.hpp"
#include "search/clusters/layout.hpp"

namespace midline {
namespace {

constexpr std::size_t kEnoughRows = 300;
constexpr std::size_t kLinks = 8;
/// A place has at least this many of the rows, and this share. Together, the places cover most.
constexpr std::size_t kFewestRows = 15;
constexpr double kLeastShare = 0.12;
constexpr double kCovered = 0.7;
/// Of the way between the centres of two places, this share is empty. Breaks that chance leaves in
/// a thin branch of the simulated trees have less.
constexpr double kEmptyShare = 0.3;
/// Two places are this many times as far apart as their rows are, and as either is from another
/// cluster.
constexpr double kWellApart = 2;
/// Tips are this far apart, as a share of the greatest depth. The lobes of guo's last stage are
/// not.
constexpr double kFarTips = 0.25;

double fewest_of(std::size_t rows) { return std::max(real(kFewestRows), kLeastShare * real(rows)); }

Matrix leading_rows(const Group& group, std::size_t most) {
  std::vector<std::size_t> first(std::min(most, group.size()));
  std::iota(first.begin(), first.end(), 0);
  return select_rows(group.points, first);
}

/// The sizeable parts of the graph of mutual neighbours, which strays cannot bridge.
std::vector<Matrix> clumps_of(const Matrix& points) {
  const Graph neighbours = nearest_neighbours(points, kLinks, {});
  Parts parts(points.rows());
  for (std::size_t i = 0; i < neighbours.size(); ++i) {
    for (const Link& link : neighbours[i]) {
      if (std::ranges::count(neighbours[link.to], i, &Link::to) > 0) parts.join(i, link.to);
    }
  }
  std::vector<Matrix> clumps(points.rows());
  for (std::size_t i = 0; i < points.rows(); ++i) clumps[parts.find(i)].append(points[i]);
  std::erase_if(clumps,
                [&](const Matrix& clump) { return real(clump.rows()) < fewest_of(points.rows()); });
  return clumps;
}

/// The rows of the other clusters that are nearest to these.
Matrix surroundings(std::span<const Group> clusters, std::size_t which, const Matrix& points) {
  const std::size_t quota = std::clamp<std::size_t>(4000 / clusters.size(), 20, kEnoughRows);
  PointSet set(points);
  Matrix others;
  std::vector<double> squared;
  for (std::size_t k = 0; k < clusters.size(); ++k) {
    for (std::size_t i = 0; i < std::min(quota, clusters[k].size()) && k != which; ++i) {
      others.append(clusters[k].points[i]);
      const std::size_t nearest = set.measure(clusters[k].points[i]);
      squared.push_back(set.squared_distances()[nearest]);
    }
  }
  std::vector<std::size_t> order = sorted_order(squared);
  order.resize(std::min(order.size(), kEnoughRows));
  return select_rows(others, order);
}

Group group_of(Matrix rows) {
  std::vector<double> weights(rows.rows(), 1);
  return {std::move(rows), std::move(weights)};
}

bool has_space_between(const Layout& layout, std::size_t a, std::size_t b) {
  return layout.widest_gap(a, b) > kEmptyShare * layout.apart(a, b);
}

Places on_branches(const Stacked& all, const Branching& branching, std::size_t which) {
  Places places{0};
  std::vector<Group> tips;
  for (const Branch& branch : branching.branches) {
    std::vector<std::size_t> rows = branch.rows;
    std::erase_if(rows, [&](std::size_t i) { return all.cluster_of[i] != which; });
    if (real(rows.size()) < fewest_of(all.size(which))) continue;
    for (const std::size_t i : rows) places.points.append(all.points[i]);
    places.of_points.resize(places.points.rows(), places.count++);
    if (tip_holder(branch, branching, all) != which) continue;
    rows.erase(rows.begin(), rows.begin() + std::ssize(rows) / 2);
    tips.push_back(group_of(select_rows(all.points, rows)));
  }
  if (tips.size() < 2) return {};
  const Layout layout(tips);
  for (std::size_t a = 0; a < tips.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const double apart = std::sqrt(squared_distance(tips[a].centre(), tips[b].centre()));
      if (apart < kFarTips * std::ranges::max(branching.depth) || !has_space_between(layout, a, b))
        return {};
    }
  }
  return places;
}

}  // namespace

std::vector<Places> places_on_branches(std::span<const Group> clusters, std::size_t root,
                                       const Workers& workers) {
  Stacked all;
  for (const Group& group : clusters)
    all.add(group.points, std::max<std::size_t>(20, 2000 / clusters.size()));
  const Branching branching =
      find_branches(all.points, PointSet(all.points).measure(clusters[root].centre()), workers);
  return workers.map(clusters.size(), [&](std::size_t k) {
    return k == root ? Places{} : on_branches(all, branching, k);
  });
}

std::size_t nearest_point(PointSet& set, const Matrix& points, Point row) {
  if (!std::isnan(sum(row))) return set.measure(row);
  std::vector<double> squared(points.rows());
  for (std::size_t k = 0; k < points.rows(); ++k) {
    for (std::size_t j = 0; j < row.size(); ++j)
      squared[k] += std::isnan(row[j]) ? 0 : square(row[j] - points[k][j]);
  }
  return index_of_min(squared);
}

Places places_of(std::span<const Group> clusters, std::size_t which) {
  if (clusters.size() < 2 || clusters[which].size() < 2 * kFewestRows) return {};
  const Matrix points = leading_rows(clusters[which], kEnoughRows);
  const std::vector<Matrix> clumps = clumps_of(points);
  const std::size_t count = clumps.size();
  if (count < 2) return {};
  Stacked all;
  for (const Matrix& clump : clumps) all.add(clump, kEnoughRows);
  if (real(all.points.rows()) < kCovered * real(points.rows())) return {};
  all.add(surroundings(clusters, which, points), kEnoughRows);
  const Contacts contacts(all, 0, {});
  std::vector<Group> groups(count);
  std::ranges::transform(clumps, groups.begin(), group_of);
  const Layout layout(groups);

  Parts parts(count);
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const double outside = std::max(contacts.gap(a, count), contacts.gap(b, count));
      const bool apart = contacts.nearest(a, b) > kWellApart * contacts.spacing(a, b) &&
                         contacts.gap(a, b) > kWellApart * outside &&
                         has_space_between(layout, a, b);
      if (!apart) parts.join(a, b);
    }
  }
  const std::vector<std::size_t> place = parts.labels();
  Places places{std::ranges::max(place) + 1};
  for (std::size_t k = 0; k < count; ++k) {
    for (std::size_t i = 0; i < clumps[k].rows(); ++i) places.points.append(clumps[k][i]);
    places.of_points.resize(places.points.rows(), place[k]);
  }
  return places;
}

std::vector<std::int32_t> relabel(const Problem& problem, const Rows& rows,
                                  std::span<const std::int32_t> labels,
                                  std::span<const Places> places) {
  std::vector<std::size_t> first = {0};
  for (const Places& own : places) first.push_back(first.back() + own.count);
  std::vector<std::int32_t> result(rows.size(), -1);
  const Chunks chunks(rows.size(), rows.points.cols());
  problem.workers.run(chunks.count(), [&](std::size_t chunk) {
    std::vector<PointSet> sets;
    for (const Places& own : places) sets.emplace_back(own.points);
    Blocks blocks(rows, &problem.frame, chunks.begin(chunk), chunks.end(chunk));
    while (blocks.next()) {
      for (std::size_t i = 0; i < blocks.count(); ++i) {
        const std::int32_t label = labels.empty() ? 0 : labels[blocks.first() + i];
        if (label < 0) continue;
        const auto k = static_cast<std::size_t>(label);
        const Point row = blocks.row(i);
        const bool blank = std::ranges::all_of(row, [](double x) { return std::isnan(x); });
        if (blank && (labels.empty() || places[k].count > 1)) continue;
        const std::size_t place =
            places[k].count == 1
                ? 0
                : places[k].of_points[nearest_point(sets[k], places[k].points, row)];
        result[blocks.first() + i] = static_cast<std::int32_t>(first[k] + place);
      }
    }
  });
  return result;
}

}  // namespace midline
