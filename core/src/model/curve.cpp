#include "midline/curve.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "data/blocks.hpp"
#include "geometry/projector.hpp"
#include "geometry/roughness.hpp"
#include "midline/error.hpp"
#include "midline/limits.hpp"
#include "model/curve_geometry.hpp"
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

}  // namespace

void check_columns(const Curve& curve, MatrixView points) {
  if (points.cols() == curve.dimensions()) return;
  throw InputError("the curve has " + counted(curve.dimensions(), "column") +
                   ", but the points have " + std::to_string(points.cols()) + ".");
}

void record_feet(const Path& path, std::span<const Foot> feet, std::size_t first, Projection& out) {
  for (std::size_t i = 0; i < feet.size(); ++i) {
    const double distance = std::sqrt(feet[i].squared_distance);
    out.position[first + i] = std::isnan(distance) ? kNaN : path.position(feet[i].place);
    out.distance[first + i] = distance;
  }
}

void flag_outliers(const Curve& curve, Projection& rows, const Workers& workers) {
  const std::vector<double>& cutoff = curve.data().cutoff;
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
  Frame frame{data.centre, data.scale};
  geometry_ = std::make_shared<Geometry>(
      Geometry{std::move(data), std::move(frame), SegmentIndex(std::move(path))});
}

const CurveData& Curve::data() const { return geometry_->data; }

double Curve::length() const { return geometry_->index.path().length(); }

double Curve::roughness() const {
  const Path& path = geometry_->index.path();
  if (data().degree == 1) return corner_turning(path) > 0 ? kInfinity : 0;
  return midline::roughness(path);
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
    result = Matrix(path.pieces() * per_piece + 1, dimensions());
    for (std::size_t i = 0; i + 1 < result.rows(); ++i) {
      path.point({i / per_piece, 2 * real(i % per_piece) / real(per_piece) - 1}, result[i]);
    }
    assign(result[0], data().points[0]);
    assign(result[result.rows() - 1], data().points[data().points.rows() - 1]);
  }
  geometry_->frame.leave(result.values());
  return result;
}

Matrix Curve::at(std::span<const double> positions) const {
  const Path& path = geometry_->index.path();
  return along(path, positions, dimensions(), [&](Place place, std::span<double> out) {
    path.point(place, out);
    geometry_->frame.leave(out);
  });
}

Matrix Curve::tangent(std::span<const double> positions) const {
  const Path& path = geometry_->index.path();
  return along(path, positions, dimensions(), [&](Place place, std::span<double> out) {
    path.velocity(place, out);
    for (std::size_t j = 0; j < out.size(); ++j) out[j] *= data().scale[j];
    normalise(out);
  });
}

std::vector<double> Curve::curvature(std::span<const double> positions) const {
  const Path& path = geometry_->index.path();
  const Matrix result = along(path, positions, 1, [&](Place place, std::span<double> out) {
    out[0] = midline::curvature(path, place);
  });
  return {result.values().begin(), result.values().end()};
}

Projection Curve::project(MatrixView points, const ProjectOptions& options) const {
  check_columns(*this, points);
  const Rows rows{points, {}, options.missing};
  check_rows(rows);
  const std::size_t n = rows.size();
  Projection result{std::vector<double>(n), std::vector<double>(n), {}};
  const Path& path = geometry_->index.path();
  const Workers workers(options.threads, options.poll);

  const Chunks chunks(n, dimensions());
  workers.run(chunks.count(), [&](std::size_t chunk) {
    Projector projector(geometry_->index);
    Blocks blocks(rows, &geometry_->frame, chunks.begin(chunk), chunks.end(chunk));
    std::vector<Foot> feet(blocks.capacity());
    while (blocks.next()) {
      projector.project(blocks.values(), std::span(feet).first(blocks.count()));
      record_feet(path, std::span(feet).first(blocks.count()), blocks.first(), result);
    }
  });
  flag_outliers(*this, result, workers);
  return result;
}

}  // namespace midline
