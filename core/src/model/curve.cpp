#include "midline/curve.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "geometry/roughness.hpp"
#include "midline/error.hpp"
#include "midline/limits.hpp"
#include "model/stretches.hpp"
#include "support/memory.hpp"
#include "support/text.hpp"
#include "support/workers.hpp"

namespace midline {
namespace {

bool all_within(std::span<const double> values, double low, double high) {
  return std::all_of(values.begin(), values.end(), [&](double x) { return x >= low && x <= high; });
}

void validate(const CurveData& data) {
  // A fitted curve may reach a little past its data, and be measured from their far side.
  constexpr double kFar = 1e10 * limits::kMagnitude;
  const std::size_t count = data.points.rows();
  const std::size_t d = data.points.cols();
  if (data.degree != 1 && data.degree != 3) throw InputError("a curve's degree must be 1 or 3.");
  const auto degree = static_cast<std::size_t>(data.degree);
  if (d == 0 || count <= degree || (count - 1) % degree != 0 ||
      data.points.values().size() != count * d) {
    throw InputError("a curve needs `degree` control points for each piece, and one more.");
  }
  if (count > 3 * limits::kVertices || d > limits::kColumns)
    throw InputError("the curve is past the limits on its size.");
  if (data.centre.size() != d || data.scale.size() != d) {
    throw InputError("a curve needs one centre and one scale for each of its " +
                     counted(d, "column") + ".");
  }
  if (!all_within(data.points.values(), -kFar, kFar) || !all_within(data.centre, -kFar, kFar)) {
    throw InputError(
        "a curve's points and centre must be finite, and of a magnitude within the limit.");
  }
  if (!all_within(data.scale, 1 / kFar, kFar))
    throw InputError("a curve's scale must be positive and finite.");
  if (!all_within(data.cutoff, 0, kFar))
    throw InputError("a curve's cutoffs must be finite and not negative.");
  if (data.closed && squared_distance(data.points[0], data.points[count - 1]) != 0) {
    throw InputError("a closed curve must repeat its first point last.");
  }
}

/// Calls `evaluate(place, out)` for each position that is a number.
template <typename Evaluate>
Matrix along(const Path& path, std::span<const double> positions, std::size_t cols,
             Evaluate evaluate) {
  Matrix result(positions.size(), cols);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (std::isnan(positions[i]) || (path.closed() && std::isinf(positions[i]))) {
      std::fill(result[i].begin(), result[i].end(), kNaN);
    } else {
      evaluate(path.place(positions[i]), result[i]);
    }
  }
  return result;
}

Matrix in_data_units(const Curve::Geometry& geometry, Matrix points) {
  geometry.frame.leave(points.values());
  if (!geometry.globe) return points;
  Matrix degrees(points.rows(), points.cols() - 1);
  for (std::size_t i = 0; i < points.rows(); ++i)
    geometry.globe->space_to_degrees(points[i], degrees[i]);
  return degrees;
}

}  // namespace

void check_columns(const Curve& curve, MatrixView points) {
  if (points.cols() == curve.dimensions()) return;
  throw InputError("the curve has " + counted(curve.dimensions(), "column") +
                   ", but the points have " + std::to_string(points.cols()) + ".");
}

void make_room(Projection& out, std::size_t rows, bool sides, const Workers& workers) {
  if (out.position.size() == rows) return;
  const std::array columns{&out.position, &out.distance, &out.offset};
  // Clearing fresh memory is much of the cost of a large projection.
  (rows > 100'000 ? workers : Workers()).run(sides ? 3 : 2, [&](std::size_t k) {
    *columns.at(k) = filled(rows);
  });
}

void record_feet(const Path& path, std::span<const Foot> feet, std::size_t first, Projection& out) {
  kernels().arc_lengths(path, feet.data(), feet.size(), out.position.data() + first);
  for (std::size_t i = 0; i < feet.size(); ++i) {
    const double distance = std::sqrt(feet[i].squared_distance);
    if (std::isnan(distance)) out.position[first + i] = kNaN;
    out.distance[first + i] = distance;
  }
}

void record_sides(const Path& path, std::span<const Foot> feet, std::span<const double> residuals,
                  std::size_t first, Projection& out, Point origin) {
  if (out.offset.empty()) return;
  const auto sizes = std::span(out.distance).subspan(first);
  const auto offsets = std::span(out.offset).subspan(first);
  // Adding zero turns -0 into 0. A branch on the side could not be predicted.
  const auto signed_by = [](double size, double side) { return std::copysign(size, side + 0.0); };
  if (origin.empty()) {
    for (std::size_t i = 0; i < feet.size(); ++i) {
      const auto [piece, t] = feet[i].place;
      const double* c = path.coefficients(piece).data();
      const auto heading = [t = t](const double* own) {
        return own[1] + t * (2 * own[2] + 3 * t * own[3]);
      };
      offsets[i] = signed_by(sizes[i],
                             heading(c) * residuals[2 * i + 1] - heading(c + 4) * residuals[2 * i]);
    }
    return;
  }
  const std::size_t d = path.dimensions();
  std::vector<double> heading(d);
  std::vector<double> foot(d);
  for (std::size_t i = 0; i < feet.size(); ++i) {
    const Point residual = residuals.subspan(i * d, d);
    path.velocity(feet[i].place, heading);
    path.point(feet[i].place, foot);
    add_scaled(foot, 1, origin);
    const bool level = d == 3 || std::isnan(sizes[i]);
    offsets[i] = signed_by(level ? sizes[i] : std::sqrt(dot(residual.first(3), residual)),
                           dot(cross(heading, residual), foot));
  }
}

void flag_outliers(const Curve& curve, Projection& rows, const Workers& workers) {
  const std::vector<double>& cutoff = curve.geometry().cutoff;
  rows.outlier.assign(rows.distance.size(), 0);
  if (cutoff.empty()) return;
  const double least = cutoff[index_of_min(cutoff)];
  const Chunks chunks(rows.distance.size(), 0);
  workers.run(chunks.count(), [&](std::size_t chunk) {
    for (std::size_t i = chunks.begin(chunk), end = chunks.end(chunk); i < end; ++i) {
      if (rows.distance[i] > least &&
          rows.distance[i] > interpolate(cutoff, rows.position[i] / curve.length()))
        rows.outlier[i] = 1;
    }
  });
}

Curve::Curve(CurveData data) {
  validate(data);
  Path path = Path::from_bezier(data.points, data.degree, data.closed);
  if (!(path.length() > 1e-10 / limits::kMagnitude)) {
    throw InputError("the curve has no length: it needs two distinct points.");
  }
  if (const std::optional<Chart> chart = data.chart) {
    geometry_ = std::make_shared<Geometry>(geometry_in_space(std::move(data), *chart, path));
    return;
  }
  Frame frame{data.centre, data.scale};
  std::vector<double> cutoff = data.cutoff;
  geometry_ = std::make_shared<Geometry>(Geometry{
      std::move(data), std::move(frame), SegmentIndex(std::move(path)), std::move(cutoff)});
}

const CurveData& Curve::data() const { return geometry_->data; }

double Curve::length() const { return geometry_->index.path().length(); }

double Curve::roughness() const {
  const Path& path = geometry_->index.path();
  if (data().degree == 1) return corner_turning(path) > 0 ? kInfinity : 0;
  return midline::roughness(data().chart ? Path::from_bezier(data().points, 3, closed()) : path);
}

Matrix Curve::vertices() const {
  const Path& path = geometry_->index.path();
  Matrix result;
  if (data().degree == 1) {
    result = data().points;
  } else {
    constexpr std::size_t kFewestSegments = 1024;
    const std::size_t per_piece =
        std::max<std::size_t>(8, (kFewestSegments + path.pieces() - 1) / path.pieces());
    const std::size_t last = path.pieces() * per_piece;
    result = Matrix(last + 1, path.dimensions());
    for (std::size_t i = 0; i < last; ++i) {
      path.point({i / per_piece, 2 * real(i % per_piece) / real(per_piece) - 1}, result[i]);
    }
    path.point(closed() ? Place{} : path.end(), result[last]);
    if (!data().chart) {
      assign(result[0], data().points[0]);
      assign(result[last], data().points[data().points.rows() - 1]);
    }
  }
  return in_data_units(*geometry_, std::move(result));
}

Matrix Curve::at(std::span<const double> positions) const {
  const Path& path = geometry_->index.path();
  const auto point = [&](Place place, std::span<double> out) { path.point(place, out); };
  return in_data_units(*geometry_, along(path, positions, path.dimensions(), point));
}

Matrix Curve::tangent(std::span<const double> positions) const {
  const Path& path = geometry_->index.path();
  return along(path, positions, dimensions(), [&](Place place, std::span<double> out) {
    if (const std::optional<Globe>& globe = geometry_->globe) {
      std::vector<double> velocity(path.dimensions());
      path.velocity(place, velocity);
      globe->direction_on_ground(point_in_space(*geometry_, place), velocity, out);
    } else {
      path.velocity(place, out);
    }
    for (std::size_t j = 0; j < out.size(); ++j) out[j] *= data().scale[j];
    normalise(out);
  });
}

std::vector<double> Curve::curvature(std::span<const double> positions) const {
  const Path& path = geometry_->index.path();
  const Matrix result = along(path, positions, 1, [&](Place place, std::span<double> out) {
    out[0] =
        data().chart ? curvature_on_ground(*geometry_, place) : midline::curvature(path, place);
  });
  return {result.values().begin(), result.values().end()};
}

Projection Curve::project(MatrixView points, const ProjectOptions& options) const {
  const InSpace given(*this, points, options);
  return project_within(*this, given, allowed_stretches(*this, given, options));
}

}  // namespace midline
