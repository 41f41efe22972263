#include "geometry/segment_index.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/memory.hpp"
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

Matrix powers_of(const Path& path) {
  Matrix powers(4 * path.pieces(), path.dimensions());
  for (std::size_t row = 0; row < powers.rows(); ++row) {
    const double* c = path.coefficients(row / 4).data() + row % 4;
    for (std::size_t j = 0; j < powers.cols(); ++j) powers[row][j] = c[4 * j];
  }
  return powers;
}

double squared_distance_to_chord(Point x, Point from, Point to, double reciprocal) {
  const double along =
      sum_of(x.size(), [&](std::size_t j) { return (x[j] - from[j]) * (to[j] - from[j]); });
  const double t = std::clamp(along * reciprocal, 0.0, 1.0);
  return sum_of(x.size(),
                [&](std::size_t j) { return square(x[j] - from[j] - t * (to[j] - from[j])); });
}

/// The runs of pieces that the nodes of one level cover.
struct Runs {
  const Hull& hull;
  std::size_t stride;
  double rounding;

  [[nodiscard]] std::size_t count() const { return (hull.points.rows() - 2) / stride + 1; }
  [[nodiscard]] std::size_t corner(std::size_t node) const {
    return std::min(node * stride, hull.points.rows() - 1);
  }

  /// What does not depend on the origin.
  [[nodiscard]] SegmentIndex::Chord chord(std::size_t node) const {
    const Point from = hull.points[corner(node)];
    const Point to = hull.points[corner(node + 1)];
    const double squares = squared_distance(from, to);
    const double reciprocal = squares > 1e-300 ? 1 / squares : 0;
    double sag = 0;
    for (std::size_t k = corner(node) + 1; k < corner(node + 1); ++k)
      sag = std::max(sag, squared_distance_to_chord(hull.points[k], from, to, reciprocal));
    // Close to a chord, its distance comes from a difference of squares, with half their digits.
    return {0, 0, squares, reciprocal,
            std::sqrt(sag) + rounding + std::sqrt(4e-15 * real(from.size() + 8) * squares)};
  }
};

std::vector<double> level_of(const Runs& runs) {
  const std::size_t d = runs.hull.points.cols();
  const std::size_t group_size = SegmentIndex::group_size(d);
  std::vector<double> groups((runs.count() + kFan - 1) / kFan * group_size);
  std::fill_n(&groups[groups.size() - group_size], kFan, kNaN);
  for (std::size_t node = 0; node < runs.count(); ++node) {
    const Point from = runs.hull.points[runs.corner(node)];
    const Point to = runs.hull.points[runs.corner(node + 1)];
    double* out = &groups[node / kFan * group_size + node % kFan];
    for (std::size_t j = 0; j < d; ++j, out += 2 * kFan) {
      out[0] = from[j];
      out[kFan] = to[j] - from[j];
    }
    const SegmentIndex::Chord chord = runs.chord(node);
    out[0] = chord.squares;
    out[kFan] = chord.reciprocal;
    out[2 * kFan] = chord.sag;
    double& greatest = groups[(node / kFan + 1) * group_size - 1];
    greatest = std::max(greatest, chord.sag);
  }
  return groups;
}

SegmentIndex::Roots roots_of(const Runs& runs) {
  constexpr std::size_t kTile = SegmentIndex::kCornerTile;
  const Matrix& points = runs.hull.points;
  const std::size_t d = points.cols();
  SegmentIndex::Roots roots{
      {points[0].begin(), points[0].end()}, filled((runs.count() / kTile + 1) * kTile * d), {}};
  double start_squares = 0;
  for (std::size_t node = 0; node < runs.count(); ++node) {
    const Point from = points[runs.corner(node)];
    const Point to = points[runs.corner(node + 1)];
    double* const out = &roots.corners[(node + 1) / kTile * kTile * d + (node + 1) % kTile];
    SegmentIndex::Chord& chord = roots.chords.emplace_back(runs.chord(node));
    double end_squares = 0;
    for (std::size_t j = 0; j < d; ++j) {
      end_squares += square(out[j * kTile] = to[j] - roots.origin[j]);
      chord.start_along += (from[j] - roots.origin[j]) * (to[j] - from[j]);
    }
    chord.start_squares = std::exchange(start_squares, end_squares);
    roots.most_squares = std::max(roots.most_squares, end_squares);
    roots.most_sag = std::max(roots.most_sag, chord.sag);
  }
  return roots;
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
  if (path_.dimensions() >= kWide) by_power_ = powers_of(path_);
  const Hull hull = hull_of(path_, straight);
  const double rounding = 4e-15 * (std::sqrt(dot(hull.points[0], hull.points[0])) + path_.length());
  Runs runs{hull, hull.step, rounding};
  for (; runs.count() > kMostRoots; runs.stride *= kFan) levels_.push_back(level_of(runs));
  roots_ = roots_of(runs);
  std::reverse(levels_.begin(), levels_.end());
}

}  // namespace midline
