#include "fitting/update.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "geometry/roughness.hpp"

namespace midline {
namespace {

Spline spline_over(const Path& path, std::size_t spans, double from, double to) {
  if (spans == 1) return line_between(path.extended_point(from), path.extended_point(to));
  return resample(path, spans, from, to);
}

/// How far `after` must be extended at one end to reach as far as `before` would on moving by
/// `move`.
double carried_move(const Path& before, const Path& after, bool at_end, double move) {
  const Place place = at_end ? before.end() : Place{};
  std::vector<double> slip(before.dimensions());
  std::vector<double> other(before.dimensions());
  before.point(place, slip);
  after.point(place, other);
  add_scaled(slip, -1, other);
  after.tangent(place, other);
  return move + (at_end ? 1 : -1) * dot(slip, other);
}

}  // namespace

bool Shape::within(double radius) const {
  std::vector<double> point(path().dimensions());
  for (std::size_t piece = 0; piece < path().pieces(); ++piece) {
    path().point({piece, 0}, point);
    if (!(dot(point, point) <= radius * radius)) return false;
  }
  return length() > 0;
}

double bounding_radius(const Matrix& points, const Pins& pins) {
  std::vector<double> corner(points.cols());
  const auto cover = [&](Point x) {
    for (std::size_t j = 0; j < x.size(); ++j) corner[j] = std::max(corner[j], std::abs(x[j]));
  };
  for (std::size_t i = 0; i < points.rows(); ++i) cover(points[i]);
  cover(pins.start);
  cover(pins.end);
  return 3 * std::sqrt(dot(corner, corner));
}

Update::Update(const Shape& shape, const Sums& sums, double penalty, const Pins& pins, Kind kind)
    : shape_(shape),
      pins_(pins),
      smoother_(shape.spline, shape.length(), sums.powers, shape.straight() ? kInfinity : penalty) {
  std::vector<double> moments = sums.moments;
  if (!shape.straight() && kind == Kind::kDescent) {
    add_roughness_gradient(shape.path(), -penalty / 2, moments, smoother_.bandwidths(penalty));
  }
  Matrix pull = in_basis(shape.spline, moments);
  if (!shape.straight() && kind == Kind::kSmooth) smoother_.add_penalty_pull(shape.spline, pull);
  change_ = std::move(pull);
  smoother_.solve(change_);
  smoother_.meet_pins(shape.spline, pins, change_);
}

double Update::promise(const Sums& sums, double penalty) const {
  std::vector<double> moments = sums.moments;
  if (!shape_.straight()) add_roughness_gradient(shape_.path(), -penalty / 2, moments);
  return dot(change_.values(), in_basis(shape_.spline, moments).values());
}

Spline Update::moved(const Matrix& step) const {
  Spline spline = shape_.spline;
  add_scaled(spline.coefficients.values(), 1, step.values());
  if (!shape_.straight()) return spline;
  const Path path = spline.path();
  return spline_over(path, 1, 0, path.length());
}

std::optional<Shape> Update::evened(const Spline& moved, std::array<double, 2> ends,
                                    std::size_t spans) const {
  const Path path = moved.path();
  const double smallest = 1e-9 * shape_.length();
  if (!(path.length() > smallest && path.length() < 1e3 * shape_.length())) return std::nullopt;
  double from = 0;
  double to = path.length();
  if (!path.closed()) {
    if (pins_.start.empty()) from -= carried_move(shape_.path(), path, false, ends[0]);
    if (pins_.end.empty()) to += carried_move(shape_.path(), path, true, ends[1]);
  }
  if (!(to - from > smallest)) return std::nullopt;
  Shape result(spline_over(path, spans, from, to));
  if (!(result.length() > smallest)) return std::nullopt;
  return result;
}

Shape respaced(const Path& path, std::size_t spans) {
  return Shape(spline_over(path, spans, 0, path.length()));
}

}  // namespace midline
