#include "model/on_globe.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "support/require.hpp"

namespace midline {
namespace {

/// A cubic of this length follows the ellipsoid to within a centimetre.
constexpr double kLongestPiece = 1e5;
constexpr std::size_t kMostParts = 64;

/// The inner Bezier points of the cubic through four points at even steps.
constexpr std::array<std::array<double, 4>, 2> kInner = {
    {{-5.0 / 6, 3, -1.5, 1.0 / 3}, {1.0 / 3, -1.5, 3, -5.0 / 6}}};

}  // namespace

Curve::Geometry geometry_in_space(CurveData data, const Chart& chart, const Path& on_map) {
  require(data.degree == 3 && std::ranges::count(data.scale, 1.0) == std::ssize(data.scale),
          "a curve on the globe must have degree 3 and a scale of 1.");
  const Globe globe(chart, data.centre.size());
  Frame frame = Frame::identity(data.centre.size() + 1);
  frame.centre = globe.map_to_space(data.centre);
  std::vector<double> scratch(data.centre.size());
  const auto lifted = [&](Place place) {
    on_map.point(place, scratch);
    add_scaled(scratch, 1, data.centre);
    return difference(globe.map_to_space(scratch), frame.centre);
  };

  Matrix bezier;
  bezier.append(lifted({}));
  std::vector<double> joints = {0};
  for (std::size_t piece = 0; piece < on_map.pieces(); ++piece) {
    const double length = on_map.rough_position({piece, 1}) - joints.back();
    const std::size_t parts = cell(length / kLongestPiece, kMostParts) + 1;
    const auto at = [&](std::size_t third) {
      return Place{piece, 2 * real(third) / real(3 * parts) - 1};
    };
    for (std::size_t part = 0; part < parts; ++part) {
      const Point last = bezier[bezier.rows() - 1];
      const std::array through = {std::vector(last.begin(), last.end()), lifted(at(3 * part + 1)),
                                  lifted(at(3 * part + 2)), lifted(at(3 * part + 3))};
      for (const auto& factors : kInner) {
        std::vector<double> inner(frame.centre.size());
        for (std::size_t k = 0; k < 4; ++k) add_scaled(inner, factors[k], through[k]);
        bezier.append(inner);
      }
      bezier.append(through[3]);
      joints.push_back(on_map.rough_position(at(3 * part + 3)));
    }
  }
  if (data.closed) assign(bezier[bezier.rows() - 1], bezier[0]);
  Path path = Path::from_bezier(bezier, 3, data.closed);
  require(path.length() > 0, "the curve has no length: it needs two distinct points.");

  std::vector<double> cutoff(data.cutoff.size());
  for (std::size_t k = 0; k < cutoff.size(); ++k) {
    const auto [piece, tau] =
        path.place(path.length() * real(k) / std::max(1.0, real(cutoff.size()) - 1));
    const double mapped = joints[piece + 1] - joints[piece];
    const double scale =
        (path.rough_position({piece, 1}) - path.rough_position({piece, -1})) / mapped;
    cutoff[k] = scale * interpolate(data.cutoff,
                                    (joints[piece] + mapped * (tau + 1) / 2) / on_map.length());
  }
  return {std::move(data), std::move(frame), SegmentIndex(std::move(path)), std::move(cutoff),
          globe};
}

std::vector<double> point_in_space(const Curve::Geometry& geometry, Place place) {
  std::vector<double> point(geometry.frame.centre.size());
  geometry.index.path().point(place, point);
  geometry.frame.leave(point);
  return point;
}

double curvature_on_ground(const Curve::Geometry& geometry, Place place) {
  const Path& path = geometry.index.path();
  std::vector<double> heading(path.dimensions());
  std::vector<double> turn = heading;
  path.tangent(place, heading);
  path.acceleration(place, turn);
  const Globe::Vector up = Globe::up(point_in_space(geometry, place));
  add_scaled(turn, -dot(turn, heading), heading);
  add_scaled(std::span(turn).first(3), -dot(up, turn), up);
  return normalise(turn) / square(path.speed(place));
}

Curve with_chart(const Curve& curve, const std::optional<Chart>& chart) {
  if (curve.data().chart == chart) return curve;
  CurveData data = curve.data();
  data.chart = chart;
  return Curve(std::move(data));
}

Tree with_chart(const Tree& tree, const std::optional<Chart>& chart) {
  TreeData data = tree.data();
  for (Curve& curve : data.curves) curve = with_chart(curve, chart);
  return Tree(std::move(data));
}

InSpace::InSpace(const Curve& curve, MatrixView points, const ProjectOptions& options)
    : workers(options.threads, options.poll), rows{points, {}, options.missing} {
  check_columns(curve, points);
  check_rows(rows);
  if (const std::optional<Globe>& globe = curve.geometry().globe) {
    converted_ = globe->in_space(rows, workers);
    rows.points = converted_;
  }
}

}  // namespace midline
