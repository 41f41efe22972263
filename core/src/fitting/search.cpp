#include "fitting/search.hpp"

#include <algorithm>
#include <utility>

#include "fitting/ladder.hpp"
#include "fitting/rebalance.hpp"
#include "midline/error.hpp"

namespace midline {
namespace {

constexpr std::size_t kNeighbours = 8;

std::vector<double> reduced_pin(const Components& space, const std::vector<double>& pin) {
  if (pin.empty()) return {};
  const Matrix reduced = space.reduce(Matrix(pin.size(), pin));
  return {reduced[0].begin(), reduced[0].end()};
}

/// More rows may support more detail, so the winner climbs again on four times as many, for as
/// long as that changes its smoothness much.
void refine(Trial& best, const Problem& problem, const Components& space, Narrator& narrator) {
  for (std::size_t rows = kSearchRows; rows < problem.pool.size();) {
    // With hundreds of rows to each degree of freedom, it is not the sample that limits the detail.
    // A loop still gains, as it may then be held closer to its rows.
    if (!problem.options.closed && real(rows) > 200 * best.df) break;
    rows *= 4;
    const Field field(problem, first_rows(problem, rows), space, narrator.listening());
    Arena arena = field.arena();
    arena.workers = problem.workers;
    const double before = best.df;
    best.forget();
    best.step(arena);
    best.judge(field.cloud, arena);
    climb_both_ways(best, field.cloud, field.arena(), 1.3, problem.workers);
    narrator.catch_up(best, &space);
    if (best.df < 1.5 * before) break;
  }
}

/// Searches again with the rare rows given a fair say, and keeps the outcome if it traces them.
void follow_rare_rows(std::vector<Trial>& trials, const Problem& problem, Narrator& narrator) {
  Trial first = trials.front();
  const auto rebalanced = [&](const Sample& pool) {
    first.forget();
    return rebalance(
        pool, first,
        {pool.points, pool.weights, Loss::kRobust, problem.pins, false, problem.workers},
        problem.options.seed);
  };
  std::optional<Rebalanced> balanced = rebalanced(completed(problem.pool));
  // A few dozen rows are too few to trace a winding stretch, and one more read finds others.
  if (balanced && balanced->rare_rows < 100 && !problem.survey.drew_every_row())
    balanced = rebalanced(completed(larger_pool(problem, 4)));
  if (!balanced) return;
  Components space = search_space(balanced->sample, problem.workers);
  if (problem.options.closed && space.axes.rows() < 2) return;
  Field field(problem, balanced->sample, std::move(space), narrator.listening());
  // How exactly the curve threads a tight blob must not outweigh the rare rows.
  std::vector<double> apart(balanced->rare_rows);
  for (std::size_t i = 0; i < apart.size(); ++i) apart[i] = field.neighbours[i].front().length;
  field.cloud.noise_floor = std::max(field.cloud.noise_floor, 0.04 * quantile(apart, 0.75));
  first = field.judged(std::move(first));
  if (!(first.shape.length() > 0)) return;

  std::vector<Trial> second = race(problem, field, narrator, "-rebalanced");
  Trial& best = second.front();
  if (!traces_rare_rows(first, best, *balanced, field.arena())) return;

  // The penalty must be light enough for the rare rows to hold their stretch. But the curve would
  // wind among the dense rows if their bandwidth fell below their noise, or the basis grew finer.
  const double noise = 1.5 * best.width(field.arena()) / std::sqrt(real(field.cloud.points.cols()));
  const double penalty = std::max(
      best.smoothness.penalty(best.shape, best.sums(field.arena())) * balanced->rare_weight,
      sum(problem.pool.weights) / best.shape.length() * square(square(noise)));
  best.smoothness = {Smoothness::Form::kPenalty, penalty, best.shape.spline.spans()};
  lift(second, field.space);
  trials = std::move(second);
}

}  // namespace

Field::Field(const Problem& problem, Sample sample, Components components, bool recording)
    : space(std::move(components)),
      pins{reduced_pin(space, problem.pins.start), reduced_pin(space, problem.pins.end)},
      loss_(problem.options.loss),
      recording_(recording) {
  sample.points = space.reduce(sample.points);
  neighbours = nearest_neighbours(sample.points, sample.size() <= 2 * kSearchRows ? kNeighbours : 0,
                                  problem.workers);
  const double rounding = neighbours.empty() ? 0 : rounding_noise(sample, neighbours);
  cloud = make_cloud(std::move(sample), rounding);
}

Trial Field::judged(Trial trial) const {
  trial.shape = Shape({space.reduce(trial.shape.spline.coefficients), trial.shape.spline.closed});
  trial.forget();
  if (trial.shape.length() > 0) trial.judge(cloud, arena());
  return trial;
}

Sample first_rows(const Problem& problem, std::size_t count) {
  return completed(count < problem.pool.size() ? take_sample(problem.survey, count, problem.frame)
                                               : problem.pool);
}

void lift(std::vector<Trial>& trials, const Components& space) {
  for (Trial& trial : trials) {
    trial.shape = Shape({space.lift(trial.shape.spline.coefficients), trial.shape.spline.closed});
    trial.forget();
  }
}

Field search_field(const Problem& problem, bool recording) {
  Sample sample = first_rows(problem, kSearchRows);
  Components space = search_space(sample, problem.workers);
  if (problem.options.closed && space.axes.rows() < 2) {
    throw InputError(
        "the rows lie on a straight line, so no loop runs through them. Fit an open curve.");
  }
  return {problem, std::move(sample), std::move(space), recording};
}

std::vector<Trial> search(const Problem& problem, Narrator& narrator) {
  const Field field = search_field(problem, narrator.listening());
  std::vector<Trial> trials = race(problem, field, narrator);
  if (!problem.smoothness) refine(trials.front(), problem, field.space, narrator);

  lift(trials, field.space);
  if (!problem.smoothness) follow_rare_rows(trials, problem, narrator);
  return trials;
}

}  // namespace midline
