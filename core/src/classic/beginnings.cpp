#include "classic/beginnings.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "classic/model.hpp"
#include "data/blocks.hpp"
#include "data/components.hpp"
#include "midline/error.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"

namespace midline::classic {
namespace {

Model circle(const Ordered& rows) {
  if (rows.x.cols() < 2) throw InputError("a circle needs at least two columns.");
  double across = 0;
  double up = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    across += std::abs(rows.x[i][0]) / real(rows.size());
    up += std::abs(rows.x[i][1]) / real(rows.size());
  }
  if (across + up == 0) {
    throw InputError(
        "the starting circle lies in the first two columns, and both are constant. Reorder the "
        "columns, or give a start.");
  }
  Matrix vertices(360, rows.x.cols());
  for (std::size_t k = 0; k < vertices.rows(); ++k) {
    const double angle = 2 * std::numbers::pi * real(k + 1) / real(vertices.rows());
    vertices[k][0] = across * std::sin(angle);
    vertices[k][1] = up * std::cos(angle);
  }
  return polyline(std::move(vertices), 0);
}

void measure_distances(Ordered& rows) {
  rows.dist_ind.resize(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    rows.dist_ind[i] = squared_distance(rows.x[i], rows.feet[i]);
  rows.dist = sum(rows.dist_ind);
}

Model first_component(Ordered& rows, const Workers& workers) {
  const std::size_t d = rows.x.cols();
  std::vector<double> scores(rows.size(), 1.0);
  const Components components =
      principal_components(rows.x, scores, std::vector<double>(d), 6, workers);
  const Point axis = components.axes[0];
  for (std::size_t i = 0; i < rows.size(); ++i) scores[i] = dot(rows.x[i], axis);
  rows.sort_by(scores, workers);
  rows.lambda = rows.place;
  rows.feet = Matrix(rows.size(), d);
  for (std::size_t i = 0; i < rows.size(); ++i) add_scaled(rows.feet[i], rows.lambda[i], axis);
  measure_distances(rows);

  Model line{.places = {0}, .lambda = {rows.lambda.front()}};
  line.points.append(rows.feet[0]);
  line.points.append(rows.feet[rows.size() - 1]);
  return line;
}

Model resume(Ordered& rows, const Projection& earlier, const Workers& workers) {
  if (earlier.lambda.size() != rows.size() || earlier.s.rows() != rows.size() ||
      earlier.s.cols() != rows.x.cols()) {
    throw InputError("an earlier result can start a fit only to the same rows, but it has " +
                     counted(earlier.s.rows(), "row") + " and " +
                     counted(earlier.s.cols(), "column") +
                     ". Give its points, s in the order ord, as the start.");
  }
  check_finite(earlier.lambda, "the start's lambda");
  check_finite(earlier.s.values(), "the start's s");
  rows.sort_by(earlier.lambda, workers);
  rows.lambda = rows.place;
  rows.feet = shifted(select_rows(earlier.s, rows.row), -1, rows.centre);
  measure_distances(rows);
  rows.dist = earlier.dist;

  Model curve{.points = rows.feet, .places = {0}, .lambda = rows.lambda};
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const double chord = std::sqrt(squared_distance(rows.feet[i], rows.feet[i - 1]));
    curve.places.push_back(curve.places.back() + chord);
  }
  return curve;
}

}  // namespace

Model begin(Ordered& rows, MatrixView x, const Options& options, double stretch,
            const Workers& workers) {
  if (const auto* earlier = std::get_if<Projection>(&options.start))
    return resume(rows, *earlier, workers);
  const auto* vertices = std::get_if<Matrix>(&options.start);
  if (vertices == nullptr && !std::holds_alternative<PeriodicLowess>(options.smoother))
    return first_component(rows, workers);
  Model curve = vertices == nullptr
                    ? circle(rows)
                    : polyline(shifted(checked_vertices(*vertices, x), -1, rows.centre), stretch);
  place_on(curve, rows, workers);
  return curve;
}

Projection start_circle(MatrixView x, const Execution& execution) {
  const Workers workers(execution.threads, execution.poll);
  Ordered rows = centred_rows(x, workers);
  place_on(circle(rows), rows, workers);
  return rows.projection(workers);
}

}  // namespace midline::classic
