#include "starts/starts.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "geometry/projector.hpp"
#include "starts/graph.hpp"
#include "starts/kmeans.hpp"
#include "starts/tour.hpp"
#include "support/random.hpp"

namespace midline {
namespace {

/// The rows that one start is drawn through.
struct Subset {
  std::vector<std::size_t> rows;
  Matrix points;
  std::vector<double> weights;
};

/// The share of the rows that a trimmed start leaves out.
constexpr double kTrim = 0.07;

double isolation(const Terrain& terrain, std::size_t row) {
  const auto& links = terrain.neighbours[row];
  return links[std::min<std::size_t>(4, links.size() - 1)].length;
}

/// All rows but the given share that are farthest from their fifth neighbour. Leaving them out
/// sheds outliers, but also a sparse tail, so starts are tried both ways.
Subset without_isolated(const Terrain& terrain, double share) {
  const std::size_t n = terrain.points.rows();
  std::vector<double> distances(n);
  for (std::size_t i = 0; i < n; ++i) distances[i] = isolation(terrain, i);
  std::vector<std::size_t> rows = sorted_order(distances);
  if (n > 5) rows.resize(n - static_cast<std::size_t>(std::ceil(share * real(n))));
  std::sort(rows.begin(), rows.end());
  return {rows, select_rows(terrain.points, rows), select(terrain.weights, rows)};
}

/// The first component, or on a loop the ellipse in the first two.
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

constexpr int kLloydRounds = 4;

Matrix cluster_centres(const Subset& subset, std::size_t count, Random random) {
  return refine_centres(subset.points, subset.weights,
                        spread_centres(subset.points, {}, count, random), kLloydRounds);
}

Matrix tree_start(const Matrix& centres) {
  Graph tree(centres.rows());
  connect(tree, centres);
  return select_rows(centres, longest_path(tree));
}

/// Means of the rows in even slices of a coordinate along their neighbour graph.
Matrix graph_start(const Terrain& terrain, const Subset& subset) {
  const std::size_t n = subset.rows.size();
  std::vector<std::size_t> node(terrain.points.rows(), n);
  for (std::size_t i = 0; i < n; ++i) node[subset.rows[i]] = i;
  Graph graph(n);
  std::vector<double> spacing(n);
  for (std::size_t i = 0; i < n; ++i) {
    spacing[i] = isolation(terrain, subset.rows[i]);
    for (const Link& link : terrain.neighbours[subset.rows[i]]) {
      if (node[link.to] == n) continue;
      graph[i].push_back({node[link.to], link.length});
      graph[node[link.to]].push_back({i, link.length});
    }
  }
  connect(graph, subset.points);

  const std::vector<double> coordinate = graph_coordinate(graph, terrain.closed);
  const double extent = coordinate[index_of_max(coordinate)];
  const std::size_t slices =
      std::max<std::size_t>(6, cell(extent / (2.5 * quantile(spacing, 0.8)), 200));
  std::vector<std::size_t> labels(n);
  for (std::size_t i = 0; i < n; ++i)
    labels[i] = cell(coordinate[i] / extent * real(slices), slices);
  return group_means(subset.points, subset.weights, labels, slices);
}

/// The numbers of centres that `n` rows can support.
std::vector<std::size_t> centre_counts(std::size_t n, std::initializer_list<std::size_t> wanted) {
  std::vector<std::size_t> counts;
  for (const std::size_t count : wanted) {
    if (count <= 80 ? 2 * count <= n : 5 * count <= n) {
      counts.push_back(count);
    } else if (n <= 80) {
      counts.push_back(n);
      break;
    }
  }
  return counts;
}

}  // namespace

std::vector<Recipe> family_starts(std::string_view family, const Terrain& terrain) {
  const std::size_t n = terrain.points.rows();
  std::vector<Recipe> recipes;
  for (const double trim : {0.0, kTrim}) {
    const std::string suffix = trim > 0 ? "-trimmed" : "";
    const auto add = [&](const std::string& name, std::function<Matrix(const Subset&)> draw) {
      recipes.push_back({name + suffix, [&terrain, trim, draw = std::move(draw)] {
                           return draw(without_isolated(terrain, trim));
                         }});
    };
    const auto stream = [&](std::size_t count) {
      return Random(terrain.seed, 4 * count + (trim > 0 ? 2 : 0) + (family == "tree" ? 1 : 0));
    };
    if (family == "pca")
      add("pca", [&terrain](const Subset& rows) { return component_start(rows, terrain.closed); });
    if (family == "graph")
      add("graph", [&terrain](const Subset& rows) { return graph_start(terrain, rows); });
    if (family == "clusters") {
      for (const std::size_t count : centre_counts(n, {8, 20, 45, 80, 160, 300})) {
        if (count > 80 && trim == 0) continue;
        add("clusters-" + std::to_string(count),
            [&terrain, count, random = stream(count)](const Subset& rows) {
              return short_tour(cluster_centres(rows, count, random), terrain.closed, terrain.pins);
            });
      }
    }
    if (family == "tree") {
      const std::size_t count = std::min<std::size_t>(n, trim > 0 ? 60 : 30);
      add("tree-" + std::to_string(count), [count, random = stream(count)](const Subset& rows) {
        return tree_start(cluster_centres(rows, count, random));
      });
    }
  }
  return recipes;
}

std::vector<Recipe> perturbed_starts(const Terrain& terrain, const Path& path, double df,
                                     double width) {
  const std::size_t knots = 8 + cell(2 * df, 300);
  // Finds another route through the curve's own points, and a few more where it has left rows out.
  const auto reroute = [&terrain, &path, knots](double trim, std::uint64_t stream) {
    const Subset rows = without_isolated(terrain, trim);
    Random random(terrain.seed, stream);
    const Matrix centres =
        spread_centres(rows.points, path.evenly_spaced(knots), knots + knots / 5, random);
    return short_tour(refine_centres(rows.points, rows.weights, centres, 2), terrain.closed,
                      terrain.pins);
  };
  // Shakes the curve by about the width of the cloud, and lets its ends grow back afresh.
  const auto shake = [&terrain, &path, knots, width] {
    Random random(terrain.seed, 3);
    const Matrix even = path.evenly_spaced(knots);
    const std::size_t cut = terrain.closed ? 0 : knots / 8;
    Matrix vertices;
    for (std::size_t k = cut; k + cut < knots; ++k) vertices.append(even[k]);
    for (double& value : vertices.values())
      value += width / std::sqrt(real(even.cols())) * random.normal();
    return vertices;
  };
  return {{"perturbed-rerouted", [reroute] { return reroute(0, 1); }},
          {"perturbed-rerouted-trimmed", [reroute] { return reroute(kTrim, 2); }},
          {"perturbed-shaken", shake}};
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
