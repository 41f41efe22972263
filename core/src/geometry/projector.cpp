#include "geometry/projector.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "geometry/sextic.hpp"
#include "support/numeric.hpp"

namespace midline {
namespace {

/// The index's bounds do not hold within a subset of the columns, so this bounds each piece by a
/// ball about its middle. No point of a piece is farther from there than the piece is long.
Foot project_partial(const Path& path, std::span<double> row) {
  std::vector<std::size_t> present;
  for (std::size_t j = 0; j < row.size(); ++j) {
    if (!std::isnan(row[j])) present.push_back(j);
  }
  if (present.empty()) return {{}, kNaN};

  std::vector<double> at_middle(path.pieces());
  for (std::size_t piece = 0; piece < path.pieces(); ++piece) {
    const auto c = path.coefficients(piece);
    for (const std::size_t j : present) at_middle[piece] += square(row[j] - c[4 * j]);
  }
  const double within = std::sqrt(at_middle[index_of_min(at_middle)]);

  Foot best = {{}, kInfinity};
  for (std::size_t piece = 0; piece < path.pieces(); ++piece) {
    const double radius = path.rough_position({piece, 1}) - path.rough_position({piece, -1});
    if (at_middle[piece] > square(within + radius) * (1 + 1e-14)) continue;
    std::array<double, 5> own{};
    std::array<double, 4> along{};
    for (const std::size_t j : present) {
      const double* c = &path.coefficients(piece)[4 * j];
      add_own_slope(c, own);
      for (std::size_t k = 1; k < 4; ++k) along[k] += (row[j] - c[0]) * c[k];
    }
    const Slope slope = {-along[1], own[0] - 2 * along[2], own[1] - 3 * along[3], own[2], own[3],
                         own[4]};
    const double tau = global_minimum(slope);
    const Foot found = {{piece, tau}, at_middle[piece] + rise(slope, tau)};
    if (improves(found, best, at_middle[piece])) best = found;
  }

  std::vector<double> foot(row.size());
  path.point(best.place, foot);
  for (std::size_t j = 0; j < row.size(); ++j) row[j] = std::isnan(row[j]) ? 0 : row[j] - foot[j];
  return {best.place, dot(row, row)};
}

}  // namespace

Projector::Projector(const SegmentIndex& index, const Kernels& variant)
    : index_(index),
      kernels_(variant),
      room_(std::max<std::size_t>(index.path().pieces() + 2 * SegmentIndex::kFan, 1024)),
      leads_(new Lead[2 * room_]),
      bounds_(new double[room_ * SegmentIndex::kFan]) {}

void Projector::project(std::span<double> rows, std::span<Foot> feet) {
  kernels_.project(index_, rows.data(), feet.size(), feet.data(),
                   {room_, leads_.get(), leads_.get() + room_, bounds_.get()});
  const std::size_t d = index_.path().dimensions();
  for (std::size_t i = 0; i < feet.size(); ++i) {
    if (feet[i].squared_distance == kInfinity)
      feet[i] = project_partial(index_.path(), rows.subspan(i * d, d));
  }
}

Foot Projector::nearest(std::span<const double> row) {
  std::vector<double> residual(row.begin(), row.end());
  Foot foot;
  project(residual, {&foot, 1});
  return foot;
}

}  // namespace midline
