#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "classic/beginnings.hpp"
#include "classic/lowess.hpp"
#include "classic/model.hpp"
#include "classic/smoothers.hpp"
#include "midline/classic.hpp"
#include "midline/error.hpp"
#include "midline/limits.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"

namespace midline::classic {
namespace {

void check(const Options& options, MatrixView x) {
  check_stretch(options.stretch);
  check_smoother(options.smoother, x);
  if (std::isnan(options.thresh)) throw InputError(Fault{"option", "thresh", "must be a number."});
  if (options.maxit < 0 || options.maxit > limits::kIterations)
    throw InputError(Fault{"option", "maxit",
                           "must be between 0 and " + std::to_string(limits::kIterations) + "."});
  if (options.approx_points == 1 || options.approx_points > limits::kVertices) {
    throw InputError(
        Fault{"option", "approx_points",
              "must be between 2 and " + std::to_string(limits::kVertices) + ", or off."});
  }
  if (options.textbook && !std::holds_alternative<SmoothSpline>(options.smoother))
    throw InputError(Fault{"option", "textbook",
                           "projects on a spline, so it needs the smoother smooth_spline."});
  if (options.textbook && options.approx_points > 0)
    throw InputError(
        Fault{"option", "approx_points",
              "has no use in the textbook variant, which projects on the spline itself."});
}

/// The total sum of squares, which must be large enough to work with.
double spread_of(const Ordered& rows) {
  const auto values = rows.x.values();
  const double total = dot(values, values);
  if (total > real(rows.size()) / square(limits::kMagnitude)) return total;
  if (std::ranges::all_of(values, [](double value) { return value == 0; }))
    throw InputError("a curve needs at least two distinct rows.");
  throw InputError("the spread of the rows is below the limit of " + brief(1 / limits::kMagnitude) +
                   ". Rescale the data.");
}

void require_extent(const Ordered& rows) {
  if (rows.lambda.back() > rows.lambda.front()) return;
  throw InputError(
      "every row projects to one point of the curve, so there is nothing to smooth against. Give "
      "a start that runs through the data.");
}

/// Smoothing shrinks a loop. This moves the feet back along their smoothed residuals, which keeps
/// the curve smooth. Smoothing shrinks those too, so they are scaled up by one robust factor: the
/// weighted median of the factors that the rows would choose.
Matrix unshrunk_feet(const Ordered& rows, const PeriodicLowess& options, const Workers& workers) {
  require_extent(rows);
  Matrix residuals = rows.x;
  add_scaled(residuals.values(), -1, rows.feet.values());
  const Matrix bias = lowess(rows.lambda, residuals, options, workers);

  std::vector<double> weights(rows.size());
  std::vector<double> factors(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    weights[i] = dot(bias[i], bias[i]);
    if (weights[i] > 0) factors[i] = std::clamp(dot(residuals[i], bias[i]) / weights[i], 0.0, 4.0);
  }
  double remaining = sum(weights) / 2;
  double factor = 0;
  for (const std::size_t i : sorted_order(factors)) {
    factor = factors[i];
    remaining -= weights[i];
    if (remaining <= 0) break;
  }
  Matrix moved = rows.feet;
  add_scaled(moved.values(), factor, bias.values());
  return moved;
}

/// The next curve to project on. Describes it in `step`, unless that is null.
Model curve_from(const Smooth& smooth, const Options& options, double stretch, const Ordered& rows,
                 const Workers& workers, Step* step) {
  if (step != nullptr) step->smoothed = shifted(smooth.vertices(workers), 1, rows.centre);
  if (options.textbook) return continued(smooth.spline());
  if (options.approx_points == 0) return polyline(smooth.vertices(workers), stretch);
  Matrix vertices = smooth.approximation(options.approx_points);
  if (step != nullptr) step->approximation = shifted(vertices, 1, rows.centre);
  return polyline(std::move(vertices), stretch);
}

void report(const Observer& observer, Step& step, const Ordered& rows, const Workers& workers) {
  if (observer.trace) observer.trace(step.iteration, rows.dist);
  if (!observer.step) return;
  step.projection = rows.projection(workers);
  observer.step(step);
}

}  // namespace

Result principal_curve(MatrixView x, const Options& options, const Observer& observer,
                       const Execution& execution) {
  check(options, x);
  const Workers workers(execution.threads, execution.poll);
  const auto* periodic = std::get_if<PeriodicLowess>(&options.smoother);
  const double stretch = periodic != nullptr ? 0 : options.stretch;
  Ordered rows = centred_rows(x, workers);
  // Below this, dist is rounding, and its changes say nothing.
  const double exact = 1e-16 * spread_of(rows);

  Result result;
  Model curve = begin(rows, x, options, stretch, workers);
  Step start;
  report(observer, start, rows, workers);
  while (!result.converged && result.num_iterations < options.maxit) {
    require_extent(rows);
    const double previous = rows.dist;
    const auto lambda = observer.step ? rows.unsorted(rows.lambda) : std::vector<double>{};
    Step step{.iteration = ++result.num_iterations, .previous_lambda = lambda};
    curve = curve_from(Smooth(rows, x, options.smoother, workers, result.warnings), options,
                       stretch, rows, workers, observer.step ? &step : nullptr);
    place_on(curve, rows, workers);
    if (periodic != nullptr) {
      curve = polyline(unshrunk_feet(rows, *periodic, workers), 0);
      place_on(curve, rows, workers);
    }
    result.converged =
        std::abs(previous - rows.dist) <= options.thresh * previous || rows.dist <= exact;
    report(observer, step, rows, workers);
  }

  static_cast<Projection&>(result) = rows.projection(workers);
  curve.centre = rows.centre;
  if (curve.places.empty()) {
    curve.places = std::move(rows.place);
    curve.lambda = std::move(rows.lambda);
  }
  result.model = std::move(curve);
  return result;
}

}  // namespace midline::classic
