#include "midline/fit.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "diagnostics/plain_findings.hpp"
#include "fitting/descend_each.hpp"
#include "fitting/descent.hpp"
#include "fitting/fit_curve.hpp"
#include "fitting/narrator.hpp"
#include "fitting/orientation.hpp"
#include "fitting/problem.hpp"
#include "fitting/search.hpp"
#include "midline/error.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

/// The winner, with the criterion that it is to descend.
struct Chosen {
  Shape shape;
  LossScale scale;
  double penalty;
};

LossScale freeze_scale(Trial& trial, const Arena& arena) {
  return {trial.shape.index,
          arena.loss == Loss::kRobust ? trial.view(arena).tube : Tube::boundless()};
}

/// Brings the trial with the best score from the search's sample and components to the whole pool.
Chosen choose_by_score(const Problem& problem, Trial& best, Narrator& narrator) {
  const std::vector<double> weights = tempered(problem.pool.weights);
  const Arena arena{problem.pool.points,  weights,        problem.options.loss, problem.pins,
                    narrator.listening(), problem.workers};
  best.step(arena);
  if (!problem.options.closed && runs_backwards(best.shape.path(), problem, best.name)) {
    best.shape = Shape({reversed_rows(best.shape.spline.coefficients)});
    best.forget();
  }
  best.step(arena);
  narrator.catch_up(best);
  const double penalty = best.smoothness.penalty(best.shape, best.sums(arena));
  Chosen chosen{best.shape, freeze_scale(best, arena), penalty};
  best.forget();
  return chosen;
}

/// Under a given penalty every start descends, on the same rows and loss, and the lowest total
/// wins.
Chosen choose_by_criterion(const Problem& problem, const Sample& sample, std::vector<Trial>& trials,
                           Narrator& narrator) {
  Chosen chosen = choose_by_score(problem, trials.front(), narrator);
  descend_each(trials, problem, sample, chosen.scale, narrator.listening());
  for (Trial& trial : trials) narrator.catch_up(trial);
  std::stable_sort(trials.begin(), trials.end(),
                   [](const Trial& a, const Trial& b) { return a.total < b.total; });
  chosen.shape = trials.front().shape;
  return chosen;
}

/// The descent on all the rows. A given df is met by solving for the penalty again as rows move.
Descent final_descent(const Problem& problem, const Trial& best, Chosen& chosen,
                      Narrator& narrator) {
  const FitOptions& options = problem.options;
  DescentRules rules{chosen.penalty, problem.pins,
                     bounding_radius(problem.pool.points, problem.pins), options.max_iter,
                     options.tol};
  rules.on_step = [&](const Path& path) { narrator.tell(best.name, path); };
  // The pool is in an order of its own, so where it holds every row, their order cannot matter.
  const bool pooled = problem.survey.drew_every_row();
  LocalObjective on_pool(problem.pool.rows(), nullptr, chosen.scale, problem.workers);
  const std::unique_ptr<Objective> on_rows = problem.source.objective(problem.frame, chosen.scale);
  Objective& objective = pooled ? on_pool : *on_rows;

  narrator.begin(Stage::kDescent, 0.97);
  if (const std::optional<Shape> released = release_bends(chosen.shape, on_pool, rules)) {
    rules.kind = Update::Kind::kExact;
    if (!pooled) chosen.shape = *released;
  }
  narrator.tell(best.name, chosen.shape.path());
  Descent descent = descend(chosen.shape, objective, rules);
  for (int round = 0; round < options.max_iter && best.smoothness.form == Smoothness::Form::kDf;
       ++round) {
    const bool met = std::abs(descent.last.df(rules.penalty) - best.smoothness.value) < 1e-3;
    if (met && descent.stop != Stop::kMaxIterations) break;
    // Long descents under a fixed penalty could swing between two routes, with df on either side.
    rules.max_iter = std::min(options.max_iter, 3);
    const double penalty = best.smoothness.penalty(descent.last.shape, descent.last.sums);
    if (penalty == rules.penalty) break;
    rules.penalty = chosen.penalty = penalty;
    descent = descend(descent.last.shape, objective, rules);
  }
  return descent;
}

std::vector<Candidate> list_candidates(const Problem& problem, const Sample& sample,
                                       const std::vector<Trial>& trials, const Chosen& chosen) {
  std::vector<std::optional<Candidate>> listed(trials.size());
  LocalObjective shared(sample.rows(), nullptr, chosen.scale, problem.workers);
  shared.sums(chosen.scale.reference);
  problem.workers.run(trials.size(), [&](std::size_t k) {
    const Trial& trial = trials[k];
    LocalObjective objective = shared.alone();
    listed[k] = {trial.name,
                 make_curve(oriented(trial.shape.path(), problem, trial.name),
                            problem.options.closed, problem.frame),
                 trial.df,
                 Evaluated(trial.shape, objective, chosen.penalty).criterion,
                 trial.score,
                 trial.converged,
                 trial.dropped_early};
  });
  std::vector<Candidate> candidates;
  candidates.reserve(listed.size());
  for (std::optional<Candidate>& candidate : listed) candidates.push_back(std::move(*candidate));
  return candidates;
}

/// Gives the fit the cutoffs and the findings that the pool shows.
void finish(Fit& result, const Problem& problem) {
  CurveData data = result.curve.data();
  const SegmentIndex& index = result.curve.geometry().index;
  const bool pinned = !problem.pins.start.empty() || !problem.pins.end.empty();
  if (pinned && problem.roots.rows() > 0 && root_share(index.path(), problem.roots) > 0.5) {
    throw InputError(
        "root and the pins ask for opposite directions. Leave out root, or swap the pins.");
  }
  const Placement placed = place_rows(problem.pool.points, index, problem.workers);
  const Tube tube = measure_tube(index.path(), placed);
  result.findings = plain_findings(problem, index.path(), placed, tube, result.stop);
  if (auto ties = many_ties(problem.pool, index.path(), placed))
    result.findings.push_back(std::move(*ties));
  if (!pinned && !index.path().closed() && problem.roots.rows() > 0 &&
      root_share(index.path(), problem.roots) > 0.4) {
    result.warnings.emplace_back(
        "root lies near the middle of the curve, so it hardly settles the direction.");
  }
  data.cutoff = tube.cutoff;
  result.candidates.front().curve = result.curve = Curve(std::move(data));
}

double total_squares(const Problem& problem) {
  double total = 0;
  for (std::size_t j = 0; j < problem.frame.scale.size(); ++j) {
    total += problem.survey.columns[j].squares / square(problem.frame.scale[j]);
  }
  return total;
}

}  // namespace

Fit fit_curve(const Problem& problem, const Observer& observer) {
  const FitOptions& options = problem.options;
  Narrator narrator(observer, problem.frame);
  std::vector<Trial> trials = search(problem, narrator);

  const Sample sample = take_sample(problem.survey, kSearchRows, problem.frame);
  Chosen chosen = options.penalty ? choose_by_criterion(problem, sample, trials, narrator)
                                  : choose_by_score(problem, trials.front(), narrator);
  Trial& best = trials.front();
  Descent descent = final_descent(problem, best, chosen, narrator);
  best.shape = descent.last.shape;
  best.df = descent.last.df(chosen.penalty);
  best.converged = descent.stop == Stop::kConverged;

  std::vector<Candidate> candidates = list_candidates(problem, sample, trials, chosen);
  const Curve curve = candidates.front().curve;
  Fit result{.curve = curve,
             .df = best.df,
             .penalty = chosen.penalty,
             .loss = options.loss,
             .criterion = descent.last.criterion,
             .trace = std::move(descent.trace),
             .stop = descent.stop,
             .variance_explained = 1 - descent.last.sums.squares / total_squares(problem),
             .start = best.name,
             .candidates = std::move(candidates)};
  finish(result, problem);
  if (options.df && std::abs(result.df - *options.df) > 0.05) {
    result.warnings.push_back(
        "df is " + brief(result.df) + ", not the " + brief(*options.df) + " asked for: " +
        (best.smoothness.value > *options.df ? "a stiffer loop would swell away from its rows."
                                             : "these rows allow no nearer value."));
  }
  return result;
}

Fit fit(MatrixView points, const FitOptions& options, const Observer& observer) {
  LastProjection last;
  const LocalSource source(points, options, observer.poll, &last);
  Fit result = fit_curve(prepare(source, options, observer), observer);

  // The descent's last pass was usually on the finished curve, which saves another.
  const auto finished = result.curve.geometry().index.path().coefficients();
  if (std::equal(finished.begin(), finished.end(), last.coefficients.begin(),
                 last.coefficients.end())) {
    result.rows = std::move(last.rows);
    flag_outliers(result.curve, result.rows, {options.threads, observer.poll});
  } else {
    last = {};
    result.rows = result.curve.project(points, {options.missing, options.threads, observer.poll});
  }
  add_outliers(result.findings, result.curve, result.rows, options.weights);
  return result;
}

}  // namespace midline
