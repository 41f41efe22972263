#include "midline/tree.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "data/blocks.hpp"
#include "geometry/projector.hpp"
#include "model/membership.hpp"
#include "model/on_globe.hpp"
#include "support/numeric.hpp"
#include "support/require.hpp"

namespace midline {
namespace {

void check_curves(const std::vector<Curve>& curves) {
  for (const Curve& curve : curves) {
    require(!curve.closed() && !curve.data().cutoff.empty(),
            "each lineage must be an open curve with cutoffs.");
    require(curve.data().centre == curves[0].data().centre &&
                curve.data().scale == curves[0].data().scale &&
                curve.data().chart == curves[0].data().chart,
            "the lineages must have the same columns, centre and scale, and any chart.");
  }
}

void check_topology(const TreeData& data) {
  std::map<std::size_t, std::size_t> parents;
  std::set<std::size_t> leaves;
  for (const auto& path : data.paths) {
    require(!path.empty(), "every path must begin at a root.");
    for (std::size_t k = 1; k < path.size(); ++k) {
      require(parents.emplace(path[k], path[k - 1]).first->second == path[k - 1],
              "the paths must form a tree for each root.");
    }
    require(leaves.insert(path.back()).second, "each path must end in a leaf of its own.");
  }
  for (const auto& path : data.paths)
    require(!parents.contains(path[0]), "every path must begin at a root, which has no parent.");
  for (const Edge& edge : data.edges) {
    const auto step = parents.find(edge.to);
    require(step != parents.end() && step->second == edge.from,
            "each edge must be a step of a path, and be listed once.");
    require(!leaves.contains(edge.from), "each path must end in a leaf of its own.");
    require(!(edge.support < 0 || edge.support > 1), "an edge's support must be from 0 to 1.");
    parents.erase(step);
  }
  require(parents.empty(), "each step of a path must be listed as an edge.");
}

void check_islands(const Matrix& islands, const Curve& curve) {
  require(islands.rows() == 0 || islands.cols() == curve.dimensions(),
          "the islands must have the columns of the curves.");
  require(std::ranges::all_of(islands.values(), [](double x) { return std::isfinite(x); }),
          "the islands must be finite.");
}

/// In the frame of the curves' paths.
Matrix islands_of(const TreeData& tree) {
  const Curve::Geometry& geometry = tree.curves[0].geometry();
  if (!geometry.globe) return tree.islands;
  Matrix lifted;
  for (std::size_t k = 0; k < tree.islands.rows(); ++k) {
    std::vector<double> point = geometry.data.centre;
    add_scaled(point, 1, tree.islands[k]);
    lifted.append(difference(geometry.globe->map_to_space(point), geometry.frame.centre));
  }
  return lifted;
}

/// Whether an island's point is nearer than `squared_reach`, in the coordinates that `point` has.
bool is_on_island(const Matrix& islands, std::span<const double> point, double squared_reach) {
  for (std::size_t k = 0; k < islands.rows(); ++k) {
    double squared = 0;
    // Islands lie far from the curves, so a row on a lineage passes its reach in a few columns.
    for (std::size_t j = 0; j < point.size() && squared < squared_reach; ++j) {
      if (!std::isnan(point[j])) squared += square(point[j] - islands[k][j]);
    }
    if (squared < squared_reach) return true;
  }
  return false;
}

/// `feet` has the foot of `point` on each lineage, `stride` apart.
void assign_row(const TreeData& tree, const Matrix& islands, std::span<const double> point,
                const Foot* feet, std::size_t stride, std::size_t row, Assignment& out) {
  const auto foot = [&](std::size_t lineage) { return feet[lineage * stride]; };
  const auto position = [&](std::size_t lineage) {
    return tree.curves[lineage].geometry().index.path().position(foot(lineage).place);
  };
  std::fill(out.position[row].begin(), out.position[row].end(), kNaN);
  std::size_t nearest = 0;
  for (std::size_t lineage = 1; lineage < tree.curves.size(); ++lineage) {
    if (foot(lineage).squared_distance < foot(nearest).squared_distance) nearest = lineage;
  }
  const double least = foot(nearest).squared_distance;
  out.distance[row] = std::sqrt(least);
  out.mean_position[row] = kNaN;
  if (std::isnan(least)) return;
  if (is_on_island(islands, point, least)) {
    out.outlier[row] = 1;
    return;
  }

  const Curve& curve = tree.curves[nearest];
  const double own = position(nearest);
  const double cutoff = interpolate(curve.geometry().cutoff, own / curve.length());
  out.outlier[row] = out.distance[row] > cutoff ? 1 : 0;
  double total = 0;
  double shift = 0;
  for (std::size_t lineage = 0; lineage < tree.curves.size(); ++lineage) {
    const double weight = membership(foot(lineage).squared_distance - least, tree.blur * cutoff);
    if (weight == 0) continue;
    out.weights[row][lineage] = weight;
    out.position[row][lineage] = lineage == nearest ? own : position(lineage);
    total += weight;
    shift += weight * (out.position[row][lineage] - own);
  }
  out.mean_position[row] = own + shift / total;
}

}  // namespace

Tree::Tree(TreeData data) : data_(std::move(data)) {
  require(!data_.curves.empty() && data_.curves.size() == data_.paths.size(),
          "a tree needs at least one path, and one curve for each.");
  require(data_.blur >= 0 && std::isfinite(data_.blur),
          "a tree's blur must be finite and not negative.");
  check_curves(data_.curves);
  check_topology(data_);
  check_islands(data_.islands, data_.curves[0]);
}

int Tree::file_version() const {
  const auto has_first_root = [&](const auto& path) { return path[0] == data_.paths[0][0]; };
  const bool plain = data_.islands.rows() == 0 && !data_.curves[0].data().chart;
  return plain && std::ranges::all_of(data_.paths, has_first_root) ? 1 : 2;
}

double Tree::shared_length(std::size_t first, std::size_t second) const {
  require(first < size() && second < size(), "there is no such lineage.");
  if (data_.paths[first][0] != data_.paths[second][0]) return 0;
  const Path& one = data_.curves[first].geometry().index.path();
  const Path& other = data_.curves[second].geometry().index.path();
  std::size_t piece = 0;
  while (piece < std::min(one.pieces(), other.pieces()) &&
         std::ranges::equal(one.coefficients(piece), other.coefficients(piece)))
    ++piece;
  return piece == 0 ? 0 : one.position({piece - 1, 1});
}

Assignment Tree::project(MatrixView points, const ProjectOptions& options) const {
  require(options.time.empty() && options.passes.empty(), "time",
          "has no say in where rows lie on lineages. Leave it out.");
  const InSpace given(data_.curves[0], points, options);
  const Rows& rows = given.rows;
  const Matrix islands = islands_of(data_);
  const std::size_t n = rows.size();
  check_memory(n, 16 * real(size()) + 17);
  Assignment result{Matrix(n, size()), Matrix(n, size()), std::vector<double>(n),
                    std::vector<double>(n), std::vector<std::uint8_t>(n)};

  const Chunks chunks(n, points.cols() * size());
  given.workers.run(chunks.count(), [&](std::size_t chunk) {
    std::vector<Projector> projectors;
    for (const Curve& curve : data_.curves) projectors.emplace_back(curve.geometry().index);
    Blocks blocks(rows, &data_.curves[0].geometry().frame, chunks.begin(chunk), chunks.end(chunk));
    std::vector<Foot> feet(blocks.capacity() * size());
    std::vector<double> spoilt;
    while (blocks.next()) {
      const std::size_t count = blocks.count();
      for (std::size_t lineage = 0; lineage < size(); ++lineage) {
        spoilt.assign(blocks.values().begin(), blocks.values().end());
        projectors[lineage].project(spoilt, std::span(feet).subspan(lineage * count, count));
      }
      for (std::size_t i = 0; i < count; ++i)
        assign_row(data_, islands, blocks.row(i), &feet[i], count, blocks.first() + i, result);
    }
  });
  return result;
}

}  // namespace midline
