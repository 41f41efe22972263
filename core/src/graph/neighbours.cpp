#include "graph/neighbours.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/simd/kernels.hpp"

namespace midline {

PointSet::PointSet(const Matrix& points)
    : size_(points.rows()),
      columns_(points.cols(), (size_ + kPointBatch - 1) / kPointBatch * kPointBatch),
      distances_(columns_.cols()) {
  std::fill(columns_.values().begin(), columns_.values().end(), kInfinity);
  for (std::size_t i = 0; i < size_; ++i) {
    for (std::size_t j = 0; j < points.cols(); ++j) columns_[j][i] = points[i][j];
  }
}

std::size_t PointSet::measure(Point x) {
  return kernels().squared_distances(x.data(), columns_.values().data(), columns_.cols(),
                                     columns_.rows(), distances_.data());
}

// Rows are visited outwards from the query along the first column, which is the widest. The search
// stops where that column alone puts them farther away than the neighbours already found.
std::vector<std::vector<Link>> nearest_neighbours(const Matrix& points, std::size_t count,
                                                  const Workers& workers) {
  const std::size_t n = points.rows();
  count = std::min(count, n - 1);
  if (count == 0) return {};
  std::vector<double> first(n);
  for (std::size_t i = 0; i < n; ++i) first[i] = points[i][0];
  const std::vector<std::size_t> order = sorted_order(first);
  constexpr std::size_t kSlab = 32;
  const std::size_t slabs = (n + kSlab - 1) / kSlab;
  const auto slab_rows = [&](std::size_t slab) {
    return std::span(order).subspan(slab * kSlab, std::min(kSlab, n - slab * kSlab));
  };
  std::vector<PointSet> shared;
  for (std::size_t slab = 0; slab < slabs; ++slab)
    shared.emplace_back(select_rows(points, slab_rows(slab)));

  std::vector<std::vector<Link>> result(n);
  const Chunks chunks(n, n);
  workers.run(chunks.count(), [&](std::size_t chunk) {
    std::vector<PointSet> sets = shared;
    for (std::size_t rank = chunks.begin(chunk); rank < chunks.end(chunk); ++rank) {
      const std::size_t row = order[rank];
      std::vector<Link>& best = result[row];
      best.assign(count, {row, kInfinity});
      const auto visit = [&](std::size_t slab, double gap) {
        if (gap * gap >= best.back().length) return false;
        const std::size_t nearest = sets[slab].measure(points[row]);
        const auto distances = sets[slab].squared_distances();
        for (std::size_t k = 0; k < distances.size() && distances[nearest] < best.back().length;
             ++k) {
          if (distances[k] >= best.back().length || slab * kSlab + k == rank) continue;
          std::size_t at = count - 1;
          for (; at > 0 && best[at - 1].length > distances[k]; --at) best[at] = best[at - 1];
          best[at] = {order[slab * kSlab + k], distances[k]};
        }
        return true;
      };
      const std::size_t home = rank / kSlab;
      bool open = visit(home, 0);
      for (std::size_t step = 1; open; ++step) {
        open =
            step <= home && visit(home - step, first[row] - first[slab_rows(home - step).back()]);
        open = (home + step < slabs &&
                visit(home + step, first[slab_rows(home + step).front()] - first[row])) ||
               open;
      }
      for (Link& link : best) link.length = std::sqrt(link.length);
    }
  });
  return result;
}

}  // namespace midline
