#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "data/blocks.hpp"
#include "geometry/path.hpp"
#include "midline/curve.hpp"
#include "midline/error.hpp"
#include "midline/limits.hpp"
#include "support/banded.hpp"
#include "support/numeric.hpp"

namespace midline {
namespace {

/// The points with repeats in a row removed, as a polyline relative to the first.
CurveData distinct_points(MatrixView view, bool closed) {
  if (view.rows() > limits::kVertices) {
    throw InputError("a curve may have at most " + std::to_string(limits::kVertices) +
                     " vertices.");
  }
  check_rows({view});
  const Matrix given = view.copy();
  check_finite(given.values(), "a curve's points");
  Matrix points;
  for (std::size_t i = 0; i < given.rows(); ++i) {
    if (i == 0 || squared_distance(given[i], given[i - 1]) > 0) points.append(given[i]);
  }
  if (points.rows() < 2) throw InputError("the curve has no length: it needs two distinct points.");

  Frame frame = Frame::identity(view.cols());
  assign(frame.centre, given[0]);
  frame.enter(points.values());
  if (closed) {
    // A last point that repeats the first only to rounding, as sin(2 pi) does, would make a kink.
    const auto last = points[points.rows() - 1];
    if (dot(last, last) > 1e-20 * squared_distance(last, points[points.rows() - 2]))
      points.append(frame.centre);
    assign(points[points.rows() - 1], points[0]);
  }
  return {1, closed, std::move(points), std::move(frame.centre), std::move(frame.scale), {}};
}

/// The interpolating spline on chord lengths, found by solving for its velocity at each point.
Matrix interpolating_bezier(const Matrix& points, bool closed) {
  const std::size_t pieces = points.rows() - 1;
  const std::size_t unknowns = closed ? pieces : pieces + 1;
  std::vector<double> chords(pieces);
  Banded system(unknowns, 1, closed);
  Matrix velocity(unknowns, points.cols());
  for (std::size_t k = 0; k < pieces; ++k) {
    chords[k] = std::sqrt(squared_distance(points[k], points[k + 1]));
    system(k, k + 1) += 1 / chords[k];
    for (const std::size_t end : {k, (k + 1) % unknowns}) {
      system(end, end) += 2 / chords[k];
      for (std::size_t j = 0; j < points.cols(); ++j) {
        velocity[end][j] += 3 * (points[k + 1][j] - points[k][j]) / square(chords[k]);
      }
    }
  }
  BandedFactor(std::move(system)).solve(velocity);

  Matrix bezier(3 * pieces + 1, points.cols());
  for (std::size_t i = 0; i < bezier.rows(); ++i) assign(bezier[i], points[(i + 1) / 3]);
  for (std::size_t k = 0; k < pieces; ++k) {
    add_scaled(bezier[3 * k + 1], chords[k] / 3, velocity[k]);
    add_scaled(bezier[3 * k + 2], -chords[k] / 3, velocity[(k + 1) % unknowns]);
  }
  return bezier;
}

/// Splits each piece until its velocity changes little, so that quadrature on it is exact.
Matrix subdivided(const Path& path) {
  Matrix points;
  for (std::size_t piece = 0; piece < path.pieces(); ++piece) {
    const auto c = path.coefficients(piece);
    double change = 0;
    for (std::size_t at = 0; at < c.size(); at += 4)
      change += square(2 * std::abs(c[at + 2]) + 6 * std::abs(c[at + 3]));
    double slowest = kInfinity;
    for (const double tau : {-1.0, -0.5, 0.0, 0.5, 1.0})
      slowest = std::min(slowest, path.speed({piece, tau}));
    const std::size_t parts = 1 + cell(8 * std::sqrt(change) / slowest, 64);
    for (std::size_t k = 0; k < parts; ++k) {
      path.append_bezier(piece, 2 * real(k) / real(parts) - 1, 2 * real(k + 1) / real(parts) - 1,
                         points);
    }
  }
  if (path.closed()) assign(points[points.rows() - 1], points[0]);
  return points;
}

}  // namespace

Curve Curve::polyline(MatrixView vertices, bool closed) {
  return Curve(distinct_points(vertices, closed));
}

Curve Curve::spline(MatrixView points, bool closed) {
  CurveData data = distinct_points(points, closed);
  if (closed && data.points.rows() < 4)
    throw InputError("a closed spline needs three distinct points.");
  data.points = subdivided(Path::from_bezier(interpolating_bezier(data.points, closed), 3, closed));
  data.degree = 3;
  return Curve(std::move(data));
}

}  // namespace midline
