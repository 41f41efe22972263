#include "search/clusters/places.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/graph.hpp"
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
  const double fewest = std::max(real(kFewestRows), kLeastShare * real(points.rows()));
  std::erase_if(clumps, [&](const Matrix& clump) { return real(clump.rows()) < fewest; });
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

}  // namespace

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
  std::vector<Group> groups;
  for (const Matrix& clump : clumps) groups.push_back({clump, std::vector(clump.rows(), 1.0)});
  const Layout layout(groups);

  Parts parts(count);
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const double outside = std::max(contacts.gap(a, count), contacts.gap(b, count));
      const bool apart = contacts.nearest(a, b) > kWellApart * contacts.spacing(a, b) &&
                         contacts.gap(a, b) > kWellApart * outside &&
                         layout.widest_gap(a, b) > kEmptyShare * layout.apart(a, b);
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
