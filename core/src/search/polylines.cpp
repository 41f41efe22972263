#include "search/polylines.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "geometry/projector.hpp"
#include "graph/kmeans.hpp"
#include "graph/tour.hpp"

namespace midline {
namespace {

/// A trimmed start leaves out at most this share of the rows, which is a little more than the
/// outliers of benchmarks/shapes.py. Each must be this many times as isolated as is usual: among a
/// few dozen rows, the most isolated are often the ones that show the way.
constexpr double kMostTrimmed = 0.07;
constexpr double kIsolated = 1.6;
constexpr int kLloydRounds = 4;
/// A slice of the neighbour graph is this many neighbour distances long, so none is empty.
constexpr double kSliceWidth = 2.5;
constexpr std::size_t kMostSlices = 200;
constexpr std::size_t kGraphLinks = 8;

std::span<const Link> nearest(const SearchSample& sample, std::size_t row, std::size_t count) {
  return std::span(sample.neighbours[row]).first(std::min(count, sample.neighbours[row].size()));
}

double isolation(const SearchSample& sample, std::size_t row) {
  return nearest(sample, row, 5).back().length;
}

}  // namespace

Subset rows_to_draw_through(const SearchSample& sample, bool trimmed) {
  const std::size_t n = sample.size();
  std::vector<double> distances(n);
  for (std::size_t i = 0; i < n; ++i) distances[i] = isolation(sample, i);
  std::vector<std::size_t> rows = sorted_order(distances);
  const std::size_t fewest =
      trimmed && n > 5 ? n - static_cast<std::size_t>(std::ceil(kMostTrimmed * real(n))) : n;
  const double limit = kIsolated * distances[rows[n / 2]];
  while (rows.size() > fewest && distances[rows.back()] > limit) rows.pop_back();
  std::sort(rows.begin(), rows.end());
  return {rows, select_rows(sample.points(), rows), select(sample.weights(), rows)};
}

Matrix component_start(const Subset& subset, bool closed) {
  const std::vector<double> mean = weighted_mean(subset.points, subset.weights);
  Matrix vertices;
  if (!closed) {
    vertices.append(mean);
    vertices.append(mean);
    for (std::size_t i = 0; i < subset.points.rows(); ++i) {
      vertices[0][0] = std::min(vertices[0][0], subset.points[i][0]);
      vertices[1][0] = std::max(vertices[1][0], subset.points[i][0]);
    }
    return vertices;
  }
  std::array<double, 2> variance{};
  for (std::size_t i = 0; i < subset.points.rows(); ++i) {
    for (std::size_t j = 0; j < 2; ++j)
      variance[j] += subset.weights[i] * square(subset.points[i][j] - mean[j]);
  }
  scale_by(variance, 1 / sum(subset.weights));
  constexpr std::size_t kCorners = 12;
  for (std::size_t k = 0; k < kCorners; ++k) {
    const double angle = 2 * std::numbers::pi * real(k) / kCorners;
    vertices.append(mean);
    vertices[k][0] += std::sqrt(2 * variance[0]) * std::cos(angle);
    vertices[k][1] += std::sqrt(2 * variance[1]) * std::sin(angle);
  }
  return vertices;
}

Matrix cluster_centres(const Subset& subset, std::size_t count, Random random) {
  return refine_centres(subset.points, subset.weights,
                        spread_centres(subset.points, {}, count, random), kLloydRounds);
}

Matrix tree_start(const Matrix& centres) {
  Graph tree(centres.rows());
  connect(tree, centres);
  return select_rows(centres, longest_path(tree));
}

Matrix graph_start(const SearchSample& sample, const Subset& subset, bool closed) {
  const std::size_t n = subset.rows.size();
  std::vector<std::size_t> node(sample.points().rows(), n);
  for (std::size_t i = 0; i < n; ++i) node[subset.rows[i]] = i;
  Graph graph(n);
  std::vector<double> spacing(n);
  for (std::size_t i = 0; i < n; ++i) {
    spacing[i] = isolation(sample, subset.rows[i]);
    for (const Link& link : nearest(sample, subset.rows[i], kGraphLinks)) {
      if (node[link.to] == n) continue;
      graph[i].push_back({node[link.to], link.length});
      graph[node[link.to]].push_back({i, link.length});
    }
  }
  connect(graph, subset.points);

  const std::vector<double> coordinate = graph_coordinate(graph, closed);
  const double extent = coordinate[index_of_max(coordinate)];
  const std::size_t slices =
      std::max<std::size_t>(6, cell(extent / (kSliceWidth * quantile(spacing, 0.8)), kMostSlices));
  std::vector<std::size_t> labels(n);
  for (std::size_t i = 0; i < n; ++i)
    labels[i] = cell(coordinate[i] / extent * real(slices), slices);
  return group_means(subset.points, subset.weights, labels, slices);
}

Matrix local_means(const SearchSample& sample, const Subset& subset, std::size_t reach) {
  std::vector<Link> nearest_seed(sample.size(), {0, kInfinity});
  std::size_t groups = 0;
  for (const std::size_t row : subset.rows) {
    if (nearest_seed[row].length < kInfinity) continue;
    nearest_seed[row] = {groups, 0};
    for (const Link& link : nearest(sample, row, reach)) {
      if (link.length < nearest_seed[link.to].length) nearest_seed[link.to] = {groups, link.length};
    }
    ++groups;
  }
  std::vector<std::size_t> labels;
  for (const std::size_t row : subset.rows) labels.push_back(nearest_seed[row].to);
  return group_means(subset.points, subset.weights, labels, groups);
}

Matrix tour_of(Matrix centres, bool closed, const Pins& pins) {
  const std::size_t free = centres.rows();
  if (!pins.start.empty()) centres.append(pins.start);
  if (!pins.end.empty()) centres.append(pins.end);
  return short_tour(centres, closed, centres.rows() - free);
}

Matrix joined_to_pins(Matrix vertices, const Pins& pins) {
  if (pins.start.empty() && pins.end.empty()) return vertices;
  if (!(Path::through(vertices, false).length() > 0)) return vertices;
  const auto foot = [&](const std::vector<double>& pin, double otherwise) {
    const SegmentIndex index(Path::through(vertices, false));
    const double length = index.path().length();
    return pin.empty() ? otherwise * length
                       : index.path().position(Projector(index).nearest(pin).place);
  };
  if (foot(pins.start, 0.5) > foot(pins.end, 0.5)) vertices = reversed_rows(vertices);

  const double from = foot(pins.start, -1);
  const double to = foot(pins.end, 2);
  Matrix joined;
  if (!pins.start.empty()) joined.append(pins.start);
  double position = 0;
  for (std::size_t k = 0; k < vertices.rows(); ++k) {
    if (k > 0) position += std::sqrt(squared_distance(vertices[k - 1], vertices[k]));
    if (position > from && position < to) joined.append(vertices[k]);
  }
  if (!pins.end.empty()) joined.append(pins.end);
  return joined;
}

}  // namespace midline
