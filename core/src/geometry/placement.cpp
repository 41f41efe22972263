#include "geometry/placement.hpp"

namespace midline {
namespace {

/// Replaces each of the rows by its residual.
void project_in_window(const Path& tree, const std::vector<Run>& window, std::span<double> rows,
                       std::span<Foot> feet) {
  const std::size_t d = tree.dimensions();
  const std::vector<double> points(rows.begin(), rows.end());
  std::vector<double> residuals;
  std::vector<Foot> found(feet.size());
  for (const Run& run : window) {
    const SegmentIndex index(tree.along(run));
    residuals = points;
    Projector(index).project(residuals, found);
    for (std::size_t i = 0; i < feet.size(); ++i) {
      if (&run != window.data() && found[i].squared_distance >= feet[i].squared_distance) continue;
      feet[i] = {{run[found[i].place.piece], found[i].place.tau}, found[i].squared_distance};
      assign(rows.subspan(i * d, d), std::span(residuals).subspan(i * d, d));
    }
  }
}

}  // namespace

Placement place_rows(const Matrix& points, const SegmentIndex& index, const Workers& workers,
                     std::span<const std::size_t> groups) {
  const std::size_t n = points.rows();
  const std::size_t d = points.cols();
  Placement placed{std::vector<Foot>(n), points, std::vector<double>(n), {}};
  const Skeleton* tree = index.path().skeleton();
  const Chunks chunks(n, d);
  // Threads would cost a small tree more than they save.
  const Workers alone(1, [&] { workers.poll(); });
  const Workers& crew = tree != nullptr && chunks.count() == 1 ? alone : workers;
  crew.run(tree != nullptr ? tree->windows.size() : chunks.count(), [&](std::size_t k) {
    const std::size_t first = tree != nullptr ? groups[k] : chunks.begin(k);
    const std::size_t count = (tree != nullptr ? groups[k + 1] : chunks.end(k)) - first;
    const auto rows = placed.residuals.values().subspan(first * d, count * d);
    const auto feet = std::span(placed.feet).subspan(first, count);
    if (tree != nullptr) {
      project_in_window(index.path(), tree->windows[k], rows, feet);
    } else {
      Projector(index).project(rows, feet);
    }
    for (std::size_t i = first; i < first + count; ++i)
      placed.positions[i] = index.path().rough_position(placed.feet[i].place);
  });
  placed.order = sorted_order(placed.positions);
  return placed;
}

std::vector<double> row_depths(const Path& tree, const Placement& placed) {
  const std::vector<double> before = tree.depths();
  std::vector<double> depths = placed.positions;
  for (std::size_t i = 0; i < depths.size(); ++i) {
    const std::size_t piece = placed.feet[i].place.piece;
    depths[i] += before[piece] - tree.rough_position({piece, -1});
  }
  return depths;
}

}  // namespace midline
