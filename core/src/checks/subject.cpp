#include "checks/subject.hpp"

#include <cmath>
#include <utility>

#include "checks/judgement.hpp"
#include "midline/error.hpp"

namespace midline {
namespace {

FitOptions checked(FitOptions options, const Fitted& fitted, MatrixView points) {
  check_columns(fitted.curve, points);
  if (options.closed == !fitted.curve.closed() || fitted.curve.data().cutoff.empty() ||
      !(fitted.penalty >= 0)) {
    throw InputError("the curve and its penalty must come from a fit with these options.");
  }
  return options;
}

/// The centres are subtracted first, so that an offset costs no digits.
Path in_frame(const Curve& curve, const Frame& frame) {
  CurveData data = curve.data();
  Frame shift{data.centre, data.scale};
  add_scaled(shift.centre, -1, frame.centre);
  shift.leave(data.points.values());
  Frame{std::vector<double>(frame.centre.size()), frame.scale}.enter(data.points.values());
  return Path::from_bezier(data.points, data.degree, data.closed);
}

}  // namespace

Subject::Subject(MatrixView points, const Fitted& fitted, FitOptions given,
                 const std::function<void()>& poll, std::size_t rows)
    : options(checked(std::move(given), fitted, points)),
      source(points, options, poll),
      problem(prepare(source, options, {{}, poll})),
      free(free_search(problem)),
      sample(take_sample(problem.survey, rows, problem.frame)),
      penalty(fitted.penalty),
      index(in_frame(fitted.curve, problem.frame)),
      placed(place_rows(sample.points, index, problem.workers)),
      tube(measure_tube(index.path(), placed)) {
  double count = 0;
  for (const Foot& foot : placed.feet) {
    if (foot.squared_distance > square(tube.at(path(), foot.place))) continue;
    scatter += foot.squared_distance;
    ++count;
  }
  scatter = std::sqrt(scatter / count);
}

Smoothness Subject::smoothness(double amount) const {
  return {Smoothness::Form::kPenalty, amount, 4 * path().pieces() + 64};
}

}  // namespace midline
