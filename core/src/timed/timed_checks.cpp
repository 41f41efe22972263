#include "timed/timed_checks.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "checks/checks.hpp"
#include "checks/resampling.hpp"
#include "geometry/comparison.hpp"
#include "support/require.hpp"
#include "timed/timed_verdict.hpp"

namespace midline {
namespace {

struct Refitted {
  Refitted(MatrixView points, const Curve& curve, const FitOptions& options,
           const std::function<void()>& poll)
      : source(points, options, poll),
        problem(prepare(source, options, {{}, poll})),
        timed(fit_in_time(problem, source.local(), {{}, poll})),
        aligner(timed.fit.curve, timed.excerpt) {
    require(std::abs(timed.fit.curve.length() / curve.length() - 1) < 0.01,
            "the curve must come from a fit with these rows, times and options.");
  }

  LocalSource source;
  Problem problem;
  TimedFit timed;
  Aligner aligner;
};

}  // namespace

Diagnosis diagnose_in_time(MatrixView points, const Curve& curve, const FitOptions& options,
                           const std::function<void()>& poll) {
  const Refitted again(points, curve, options, poll);
  const auto& [fit, model, excerpt] = again.timed;
  const Regressor regressor(model.held, model.held.weights, model.spans);
  const Refit own{"fit",
                  curve,
                  fit.penalty,
                  fit.df,
                  fit.criterion,
                  timed_score(regressor.solve(model.penalty), model.held),
                  fit.converged(),
                  0,
                  1,
                  0};
  Diagnosis diagnosis{fit.findings, {own}, {}, excerpt.source.size(), fit.verdict};
  const std::vector<double> distances = select(fit.rows.distance, excerpt.source);
  const double scatter = std::sqrt(dot(distances, distances) / real(distances.size()));
  std::size_t groups = 0;
  for (int rung = kSweepRungs; rung >= -kSweepRungs; --rung) {
    if (rung == 0) diagnosis.smoothing.push_back(own);
    if (rung == 0 || model.spans == 1) continue;
    const Regression line =
        regressor.solve(model.penalty * std::pow(kSweepFactor, rung), again.problem.pins);
    const Curve other = model.curve(line.spline, again.problem.frame);
    Refit refit{rung_name(rung),
                other,
                line.penalty,
                line.df,
                {line.squares, line.penalty > 0 ? line.bending / line.penalty : 0,
                 line.squares + line.bending},
                timed_score(line, model.held),
                true,
                mean_separation(other.geometry().index, fit.curve.geometry().index) /
                    std::max(scatter, 0.005 * curve.length()),
                again.aligner(other).second,
                0};
    if (!much_the_same(refit.path_difference, refit.order_agreement, other, curve))
      refit.group = ++groups;
    diagnosis.smoothing.push_back(std::move(refit));
  }
  return diagnosis;
}

Bootstrap bootstrap_in_time(MatrixView points, const Curve& curve, const FitOptions& options,
                            std::size_t replicates, const std::function<void()>& poll) {
  check_replicates(replicates);
  const Refitted again(points, curve, options, poll);
  const TimedModel& model = again.timed.model;
  const Problem& problem = again.problem;
  const auto aligned = [&](const Spline& spline) {
    return again.aligner(model.curve(spline, problem.frame)).first;
  };
  const Regressor regressor(model.held, model.held.weights, model.spans);
  return {curve, aligned(regressor.solve(model.penalty, problem.pins).spline),
          problem.workers.map(replicates,
                              [&](std::size_t k) { return aligned(model.resampled(problem, k)); })};
}

}  // namespace midline
