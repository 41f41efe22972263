#include "solve/update.hpp"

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

std::vector<double> largest_squares(const Matrix& points) {
  std::vector<double> largest(points.cols());
  for (std::size_t i = 0; i < points.rows(); ++i) {
    for (std::size_t j = 0; j < largest.size(); ++j)
      largest[j] = std::max(largest[j], square(points[i][j]));
  }
  return largest;
}

double reach(const Path& path) {
  std::vector<double> point(path.dimensions());
  double farthest = 0;
  for (std::size_t piece = 0; piece < path.pieces(); ++piece) {
    for (const double tau : {-1.0, 0.0, 1.0}) {
      path.point({piece, tau}, point);
      farthest = std::max(farthest, dot(point, point));
    }
  }
  return std::sqrt(farthest);
}

}  // namespace

double carried(const Path& before, const Path& after, double position) {
  const Place place = before.place(position);
  std::vector<double> slip(before.dimensions());
  std::vector<double> other(before.dimensions());
  before.point(place, slip);
  after.point(place, other);
  add_scaled(slip, -1, other);
  after.tangent(place, other);
  return after.position(place) + dot(slip, other) + position -
         std::clamp(position, 0.0, before.length());
}

bool Shape::within(double radius, const Shape& before) const {
  const double now = reach(path());
  return length() > 0 && std::isfinite(length()) && (now <= radius || now <= reach(before.path()));
}

double bounding_radius(const Matrix& points, const Pins& pins) {
  // A missing coordinate might be as large as any in its column.
  std::vector<double> largest;
  double farthest = std::max(dot(pins.start, pins.start), dot(pins.end, pins.end));
  for (std::size_t i = 0; i < points.rows(); ++i) {
    double squared = dot(points[i], points[i]);
    if (std::isnan(squared)) {
      if (largest.empty()) largest = largest_squares(points);
      squared = sum_of(largest.size(), [&](std::size_t j) {
        return std::isnan(points[i][j]) ? largest[j] : square(points[i][j]);
      });
    }
    farthest = std::max(farthest, squared);
  }
  constexpr double kBeyondTheRows = 1.6;
  return kBeyondTheRows * std::sqrt(farthest);
}

Update::Update(const Shape& shape, const Sums& sums, double penalty, const Pins& pins, Kind kind)
    : shape_(shape), pins_(pins), smoother_(shape.spline, shape.length(), sums.powers, penalty) {
  std::vector<double> moments = sums.moments;
  if (!shape.straight() && kind != Kind::kSmooth) {
    add_roughness_gradient(shape.path(), -penalty / 2, moments,
                           kind == Kind::kExact ? std::vector<double>(shape.spline.spans())
                                                : smoother_.bandwidths(penalty));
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
    if (pins_.start.empty()) from = carried(shape_.path(), path, -ends[0]);
    if (pins_.end.empty()) to = carried(shape_.path(), path, shape_.length() + ends[1]);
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
