#include "search/final_descent.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "search/orientation.hpp"
#include "search/polylines.hpp"

namespace midline {
namespace {

/// A given df is met when it is missed by less than this share.
constexpr double kDfMet = 2e-4;
constexpr int kAttemptsAtDf = 5;

/// An open curve is turned round first, so that the descent's last pass places the rows for good.
Shape facing_forwards(Shape shape, const Problem& problem, const std::string& start) {
  if (shape.spline.closed || !runs_backwards(shape.path(), problem, start)) return shape;
  return Shape({reversed_rows(shape.spline.coefficients)});
}

/// Brings a finalist from the search's sample and components to all the rows that were drawn.
Estimate on_drawn_rows(const Finalist& best, const Problem& problem, Progress& progress) {
  const std::vector<double> weights = tempered(problem.drawn.weights);
  const Setting setting{problem.drawn.points, weights,         problem.options.loss,
                        problem.pins,         problem.workers, problem.observed};
  Estimate estimate(facing_forwards(best.shape, problem, best.name), best.smoothness, setting);
  // Under a given penalty, checked steps do this.
  if (!problem.options.penalty) estimate = stepped(estimate, setting, 2);
  progress.catch_up(best.name, estimate);
  return estimate;
}

/// A start of the user's as it was given, on the basis that its smoothness needs.
std::optional<Shape> as_given(const Finalist& finalist, const Problem& problem) {
  const GivenStart* start = problem.given_start(finalist.name);
  if (start == nullptr) return std::nullopt;
  const Path path =
      Path::through(joined_to_pins(start->vertices, problem.pins), finalist.shape.spline.closed);
  return respaced(
      path, finalist.smoothness.spans(path, sum(problem.drawn.weights), problem.drawn.size()));
}

/// Each finalist after its own descent on a sample, the lowest total first.
std::vector<Finalist> by_total(const std::vector<Finalist>& finalists, const Problem& problem,
                               const LossScale& scale, Progress& progress) {
  const Sample sample = take_sample(problem.survey, kSearchRows, problem.frame);
  std::vector<std::vector<Path>> trails(finalists.size());
  const std::vector<Descent> descents = problem.workers.map(finalists.size(), [&](std::size_t k) {
    LocalObjective objective(sample.rows(), nullptr, scale, {});
    DescentRules rules = descent_rules(finalists[k].smoothness.value, problem, sample.points);
    if (problem.observed) rules.on_step = [&, k](const Path& path) { trails[k].push_back(path); };
    return descend(finalists[k].shape, objective, rules);
  });
  std::vector<double> totals;
  for (std::size_t k = 0; k < finalists.size(); ++k) {
    for (const Path& path : trails[k]) progress.tell(finalists[k].name, path);
    totals.push_back(descents[k].last.criterion.total);
  }
  std::vector<Finalist> ranked;
  for (const std::size_t k : sorted_order(totals)) {
    Finalist& next = ranked.emplace_back(finalists[k]);
    next.shape = descents[k].last.shape;
    next.df = descents[k].last.df(next.smoothness.value);
    next.converged = descents[k].stop == Stop::kConverged;
  }
  return ranked;
}

}  // namespace

std::pair<Shape, double> aimed_at(double df, Shape start, Objective& objective,
                                  DescentRules rules) {
  const Smoothness amount{Smoothness::Form::kDf, df};
  const auto met = [&](const Descent& descent) {
    return std::abs(descent.last.df(rules.penalty) - df) <= kDfMet * df;
  };
  for (int attempt = 0; attempt < kAttemptsAtDf; ++attempt) {
    const Descent descent = descend(start, objective, rules);
    const double next = amount.penalty(descent.last.shape, descent.last.sums);
    if (met(descent) || next == rules.penalty) return {std::move(start), rules.penalty};
    rules.penalty = next;
  }
  // Whole descents can swing between two routes, with df on either side. Short ones stay on one,
  // and the start then moves with them.
  const int rounds = std::exchange(rules.max_iter, std::min(rules.max_iter, 3));
  for (int round = 0; round < rounds; ++round) {
    Descent descent = descend(start, objective, rules);
    if (met(descent) && descent.stop != Stop::kMaxIterations) break;
    rules.penalty = amount.penalty(descent.last.shape, descent.last.sums);
    start = std::move(descent.last.shape);
  }
  return {std::move(start), rules.penalty};
}

DescentRules descent_rules(double penalty, const Problem& problem, const Matrix& points) {
  return {penalty, problem.pins, bounding_radius(points, problem.pins), problem.options.max_iter,
          problem.options.tol};
}

Outcome descend_on_all_rows(std::vector<Finalist> finalists, const Problem& problem,
                            Progress& progress) {
  const Estimate settled = on_drawn_rows(finalists.front(), problem, progress);
  const LossScale scale = frozen_scale(settled, problem.options.loss);
  finalists.front().shape = settled.shape;
  if (problem.options.penalty) finalists = by_total(finalists, problem, scale, progress);

  // The drawn rows are in an order of their own, so where they are all, row order cannot matter.
  LocalObjective on_drawn(problem.drawn.rows(), nullptr, scale, problem.workers);
  const std::unique_ptr<Objective> on_source = problem.source.objective(problem.frame, scale);
  const bool whole = problem.survey.drew_every_row();
  Objective& objective = whole ? on_drawn : *on_source;

  DescentRules rules = descent_rules(settled.penalty(), problem, problem.drawn.points);
  Shape start = finalists.front().shape;
  if (std::optional<Shape> released = release_bends(start, on_drawn, rules)) {
    rules.kind = Update::Kind::kExact;
    if (!whole) start = std::move(*released);
  }
  if (const Smoothness& amount = finalists.front().smoothness; amount.form == Smoothness::Form::kDf)
    std::tie(start, rules.penalty) = aimed_at(amount.value, start, objective, rules);
  const auto total = [&](const Shape& shape) {
    return Evaluated(shape, objective, rules.penalty).criterion.total;
  };
  for (std::size_t k = 0; problem.options.penalty && k < finalists.size(); ++k) {
    const std::optional<Shape> given = as_given(finalists[k], problem);
    if (!given || !(total(*given) < total(start))) continue;
    start = *given;
    std::swap(finalists[0], finalists[k]);
  }

  Finalist& best = finalists.front();
  progress.begin(Stage::kDescent);
  rules.on_step = [&](const Path& path) { progress.tell(best.name, path); };
  progress.tell(best.name, start.path());
  Descent descent = descend(std::move(start), objective, rules);
  best.shape = descent.last.shape;
  best.df = descent.last.df(rules.penalty);
  best.converged = descent.stop == Stop::kConverged;
  return {std::move(finalists), scale, rules.penalty, std::move(descent)};
}

}  // namespace midline
