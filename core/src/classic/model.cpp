#include "classic/model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/blocks.hpp"
#include "midline/error.hpp"
#include "midline/limits.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"

namespace midline::classic {
namespace {

/// Beyond the ends of the scale, which only a polyline has room for, lambda grows as arc length.
void read_scale(const Model& curve, Ordered& rows) {
  const std::vector<double>& places = curve.places;
  rows.lambda.resize(rows.size());
  std::size_t next = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double place = rows.place[i];
    while (next < places.size() && places[next] <= place) ++next;
    const std::size_t last = next == 0 ? 0 : next - 1;
    const double slope =
        next == 0 || next == places.size()
            ? 1
            : (curve.lambda[next] - curve.lambda[last]) / (places[next] - places[last]);
    rows.lambda[i] = curve.lambda[last] + slope * (place - places[last]);
  }
}

bool consistent(const Model& model) {
  const auto finite = [](std::span<const double> values) {
    return std::all_of(values.begin(), values.end(), [](double v) { return std::isfinite(v); });
  };
  return (model.degree == 1 || (model.degree == 3 && model.points.rows() % 3 == 1)) &&
         model.centre.size() == model.points.cols() && !model.places.empty() &&
         model.places.size() == model.lambda.size() && finite(model.centre) &&
         finite(model.points.values()) && finite(model.places) && finite(model.lambda) &&
         std::is_sorted(model.places.begin(), model.places.end());
}

}  // namespace

Path path_of(const Model& curve) {
  Path path = Path::from_bezier(curve.points, curve.degree, false);
  if (path.pieces() == 0)
    throw InputError("the curve has no length: it needs at least two distinct vertices.");
  if (!(path.length() < 1e30 * limits::kMagnitude))
    throw InputError("the curve is too long to measure. Lower stretch, or rescale the data.");
  return path;
}

Model polyline(Matrix vertices, double stretch) {
  const std::size_t last = vertices.rows() - 1;
  for (std::size_t j = 0; j < vertices.cols() && last > 0; ++j) {
    const double backwards = vertices[0][j] - vertices[1][j];
    const double forwards = vertices[last][j] - vertices[last - 1][j];
    vertices[0][j] += stretch * backwards;
    vertices[last][j] += stretch * forwards;
  }
  return {.points = std::move(vertices)};
}

Model continued(const SplineCurve& spline) {
  const std::size_t d = spline.points.cols();
  const double reach = (spline.knots.back() - spline.knots.front()) / 2;
  Model curve{.degree = 3};
  const auto add_piece = [&](const Matrix& piece, double from, double to) {
    if (curve.points.rows() == 0) curve.points.append(piece[0]);
    // A Path leaves out a piece that is a single point, so the scale must not count it.
    const Point joint = curve.points[curve.points.rows() - 1];
    double extent = 0;
    for (std::size_t k = 1; k < 4; ++k) extent += squared_distance(joint, piece[k]);
    if (extent == 0) return;
    const double count = real(curve.points.rows() / 3);
    for (std::size_t k = 1; k < 4; ++k) curve.points.append(piece[k]);
    curve.places.insert(curve.places.end(), {count, count + 1});
    curve.lambda.insert(curve.lambda.end(), {from, to});
  };
  const auto add_tangent = [&](double touching, double from) {
    Matrix piece(4, d);
    const std::vector<double> velocity = spline.end_velocity(from == touching);
    for (std::size_t k = 0; k < 4; ++k) {
      spline.at(touching, piece[k]);
      add_scaled(piece[k], from - touching + reach * real(k) / 3, velocity);
    }
    add_piece(piece, from, from + reach);
  };

  add_tangent(spline.knots.front(), spline.knots.front() - reach);
  for (std::size_t k = 0; k + 1 < spline.knots.size(); ++k) {
    const auto values = spline.points.values().subspan(3 * k * d, 4 * d);
    add_piece({d, {values.begin(), values.end()}}, spline.knots[k], spline.knots[k + 1]);
  }
  add_tangent(spline.knots.back(), spline.knots.back());
  return curve;
}

Matrix checked_vertices(MatrixView s, MatrixView x) {
  if (s.cols() != x.cols()) {
    throw InputError("'x' and 's' must have an equal number of columns, but the points have " +
                     std::to_string(x.cols()) + " and the curve has " + std::to_string(s.cols()) +
                     ".");
  }
  if (s.rows() < 2) throw InputError("'s' must contain at least two rows.");
  if (x.rows() == 0) throw InputError("'x' must contain at least one row.");
  check_rows({.points = s});
  Matrix vertices = s.copy();
  check_finite(vertices.values(), "the curve's vertices");
  return vertices;
}

void check_stretch(double stretch) {
  if (!(stretch >= 0 && stretch < kInfinity))
    throw InputError("Argument 'stretch' should be larger than or equal to 0, and finite.");
}

void place_on(const Model& curve, Ordered& rows, const Workers& workers) {
  rows.project(curve, workers);
  if (curve.places.empty()) {
    rows.measure_chords();
  } else {
    read_scale(curve, rows);
  }
}

Projection project_to_curve(MatrixView x, MatrixView s, double stretch,
                            const Execution& execution) {
  Matrix vertices = checked_vertices(s, x);
  check_stretch(stretch);
  const Workers workers(execution.threads, execution.poll);
  const Point middle = vertices[vertices.rows() / 2];
  Ordered rows = complete_rows(x, {middle.begin(), middle.end()}, workers);
  place_on(polyline(shifted(std::move(vertices), -1, rows.centre), stretch), rows, workers);
  return rows.projection(workers);
}

Projection predict(const Model& model, MatrixView x, const Execution& execution) {
  if (!consistent(model)) throw InputError("the fit's stored curve is damaged. Fit it again.");
  if (x.cols() != model.points.cols()) {
    throw InputError("the points have " + counted(x.cols(), "column") + ", but the fit has " +
                     std::to_string(model.points.cols()) + ".");
  }
  if (x.rows() == 0) return {.s = Matrix(0, x.cols())};
  const Workers workers(execution.threads, execution.poll);
  Ordered rows = complete_rows(x, model.centre, workers);
  place_on(model, rows, workers);
  return rows.projection(workers);
}

}  // namespace midline::classic
