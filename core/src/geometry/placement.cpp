#include "geometry/placement.hpp"

namespace midline {

Placement place_rows(const Matrix& points, const SegmentIndex& index, const Workers& workers) {
  const std::size_t n = points.rows();
  const std::size_t d = points.cols();
  Placement placed{std::vector<Foot>(n), points, std::vector<double>(n), {}};
  const Chunks chunks(n, d);
  workers.run(chunks.count(), [&](std::size_t chunk) {
    const std::size_t first = chunks.begin(chunk);
    const std::size_t count = chunks.end(chunk) - first;
    Projector(index).project(placed.residuals.values().subspan(first * d, count * d),
                             std::span(placed.feet).subspan(first, count));
  });
  for (std::size_t i = 0; i < n; ++i)
    placed.positions[i] = index.path().rough_position(placed.feet[i].place);
  placed.order = sorted_order(placed.positions);
  return placed;
}

}  // namespace midline
