#include "geometry/segment_index.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/numeric.hpp"

namespace midline {
namespace {

constexpr std::size_t kFan = SegmentIndex::kFan;

/// The points whose convex hull holds the path, `step` to a piece.
struct Hull {
  Matrix points;
  std::size_t step;
};

Hull hull_of(const Path& path, bool straight) {
  const std::size_t step = straight ? 1 : 3;
  Hull hull{Matrix(path.pieces() * step + 1, path.dimensions()), step};
  for (std::size_t piece = 0; piece < path.pieces(); ++piece) {
    const double* c = path.coefficients(piece).data();
    for (std::size_t j = 0; j < path.dimensions(); ++j, c += 4) {
      hull.points[piece * step][j] = c[0] - c[1] + c[2] - c[3];
      if (straight) continue;
      hull.points[piece * step + 1][j] = c[0] - (c[1] + c[2]) / 3 + c[3];
      hull.points[piece * step + 2][j] = c[0] + (c[1] - c[2]) / 3 - c[3];
    }
  }
  path.point(path.end(), hull.points[path.pieces() * step]);
  return hull;
}

double squared_distance_to_chord(Point x, Point from, Point to, double reciprocal) {
  double along = 0;
  for (std::size_t j = 0; j < x.size(); ++j) along += (x[j] - from[j]) * (to[j] - from[j]);
  const double t = std::clamp(along * reciprocal, 0.0, 1.0);
  double total = 0;
  for (std::size_t j = 0; j < x.size(); ++j)
    total += square(x[j] - from[j] - t * (to[j] - from[j]));
  return total;
}

SegmentIndex::Level make_level(const Hull& hull, std::size_t pieces_per_node, double rounding) {
  const std::size_t d = hull.points.cols();
  const std::size_t stride = pieces_per_node * hull.step;
  const std::size_t last = hull.points.rows() - 1;
  const std::size_t nodes = (last + stride - 1) / stride;
  const std::size_t group_size = SegmentIndex::group_size(d);
  SegmentIndex::Level level{nodes, std::vector<double>((nodes + kFan - 1) / kFan * group_size)};
  std::fill_n(&level.groups[level.groups.size() - group_size], kFan, kNaN);

  for (std::size_t node = 0; node < nodes; ++node) {
    const std::size_t stop = std::min((node + 1) * stride, last);
    const Point from = hull.points[node * stride];
    const Point to = hull.points[stop];
    const double squared_length = squared_distance(from, to);
    const double reciprocal = squared_length > 1e-300 ? 1 / squared_length : 0;
    double sag = 0;
    for (std::size_t k = node * stride + 1; k < stop; ++k) {
      sag = std::max(sag, squared_distance_to_chord(hull.points[k], from, to, reciprocal));
    }
    double* out = &level.groups[node / kFan * group_size + node % kFan];
    for (std::size_t j = 0; j < d; ++j, out += 2 * kFan) {
      out[0] = from[j];
      out[kFan] = to[j] - from[j];
    }
    out[0] = squared_length;
    out[kFan] = reciprocal;
    // Close to a chord, its distance comes from a difference of squares, with half their digits.
    out[2 * kFan] = std::sqrt(sag) + rounding + std::sqrt(4e-15 * real(d + 8) * squared_length);
    double& greatest = level.groups[(node / kFan + 1) * group_size - 1];
    greatest = std::max(greatest, out[2 * kFan]);
  }
  return level;
}

}  // namespace

SegmentIndex::SegmentIndex(Path path) : path_(std::move(path)), own_slope_(path_.pieces()) {
  if (path_.skeleton() != nullptr) return;
  bool straight = true;
  for (std::size_t piece = 0; piece < path_.pieces(); ++piece) {
    const double* c = path_.coefficients(piece).data();
    for (std::size_t j = 0; j < path_.dimensions(); ++j, c += 4) {
      add_own_slope(c, own_slope_[piece]);
      straight = straight && c[2] == 0 && c[3] == 0;
    }
  }
  const Hull hull = hull_of(path_, straight);
  const double rounding = 4e-15 * (std::sqrt(dot(hull.points[0], hull.points[0])) + path_.length());
  for (std::size_t per_node = 1; levels_.empty() || levels_.back().nodes > kMostRoots;
       per_node *= kFan) {
    levels_.push_back(make_level(hull, per_node, rounding));
  }
  std::reverse(levels_.begin(), levels_.end());
}

}  // namespace midline
