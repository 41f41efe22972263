#include "geometry/projector.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "geometry/sextic.hpp"
#include "support/numeric.hpp"

namespace midline {

// The index's bounds do not hold within a subset of the columns or of the pieces, so this bounds
// each piece by a ball about its middle.
Foot project_between(const Path& path, std::span<double> row, Place from, Place to) {
  std::vector<std::size_t> present;
  present.reserve(row.size());
  for (std::size_t j = 0; j < row.size(); ++j) {
    if (!std::isnan(row[j])) present.push_back(j);
  }
  if (present.empty()) return {{}, kNaN};

  const bool wraps = to.piece < from.piece || (to.piece == from.piece && to.tau < from.tau);
  std::vector<double> at_middle(to.piece + (wraps ? path.pieces() : 0) - from.piece + 1);
  const auto piece_of = [&](std::size_t k) {
    return from.piece + k - (from.piece + k < path.pieces() ? 0 : path.pieces());
  };
  // Four pieces at once, so that no sum waits for another.
  for (std::size_t first = 0; first < at_middle.size(); first += 4) {
    std::array<const double*, 4> c{};
    for (std::size_t k = 0; k < 4; ++k)
      c[k] = path.coefficients(piece_of(std::min(first + k, at_middle.size() - 1))).data();
    std::array<double, 4> totals{};
    for (const std::size_t j : present) {
      for (std::size_t k = 0; k < 4; ++k) totals[k] += square(row[j] - c[k][4 * j]);
    }
    std::copy_n(totals.begin(), std::min<std::size_t>(4, at_middle.size() - first),
                &at_middle[first]);
  }
  // The middle of the first or last piece may be out of bounds.
  const std::size_t nearest = index_of_min(at_middle);
  const bool outermost = nearest == 0 || nearest + 1 == at_middle.size();
  const double within =
      std::sqrt(at_middle[nearest]) + (outermost ? path.reach(piece_of(nearest)) : 0);

  Foot best = {{}, kInfinity};
  for (std::size_t k = 0; k < at_middle.size(); ++k) {
    const std::size_t piece = piece_of(k);
    if (at_middle[k] > square(within + path.reach(piece)) * (1 + 1e-14)) continue;
    std::array<double, 5> own{};
    std::array<double, 4> along{};
    for (const std::size_t j : present) {
      const double* c = &path.coefficients(piece)[4 * j];
      add_own_slope(c, own);
      for (std::size_t power = 1; power < 4; ++power) along[power] += (row[j] - c[0]) * c[power];
    }
    const Slope slope = {-along[1], own[0] - 2 * along[2], own[1] - 3 * along[3], own[2], own[3],
                         own[4]};
    if (at_middle[k] * (1 - 1e-12) + least_rise(slope) > square(within)) continue;
    const double tau = std::clamp(global_minimum(slope), k == 0 ? from.tau : -1,
                                  k + 1 == at_middle.size() ? to.tau : 1);
    const Foot found = {{piece, tau}, at_middle[k] + rise(slope, tau)};
    if (improves(found, best, at_middle[k])) best = found;
  }

  std::vector<double> foot(row.size());
  path.point(best.place, foot);
  for (std::size_t j = 0; j < row.size(); ++j) row[j] = std::isnan(row[j]) ? 0 : row[j] - foot[j];
  return {best.place, dot(row, row)};
}

Projector::Projector(const SegmentIndex& index, const Kernels& variant)
    : index_(index),
      kernels_(variant),
      room_(std::max<std::size_t>(index.path().pieces() + 2 * SegmentIndex::kFan, 1024)),
      leads_(new Lead[2 * room_]),
      bounds_(new double[bounds_room() + kMostScreened * index.path().dimensions()]) {}

void Projector::project(std::span<double> rows, std::span<Foot> feet) {
  kernels_.project(
      index_, rows.data(), feet.size(), feet.data(),
      {room_, leads_.get(), leads_.get() + room_, bounds_.get(), bounds_.get() + bounds_room()});
  const std::size_t d = index_.path().dimensions();
  for (std::size_t i = 0; i < feet.size(); ++i) {
    if (feet[i].squared_distance == kInfinity)
      feet[i] = project_between(index_.path(), rows.subspan(i * d, d), {}, index_.path().end());
  }
}

Foot Projector::nearest(std::span<const double> row) {
  std::vector<double> residual(row.begin(), row.end());
  Foot foot;
  project(residual, {&foot, 1});
  return foot;
}

}  // namespace midline
