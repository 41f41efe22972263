#include "search/smoothness_choice.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/choice.hpp"
#include "search/ladder.hpp"
#include "search/rare_rows.hpp"

namespace midline {
namespace {

/// More rows may support more detail, so the route climbs again on four times as many, for as long
/// as that changes its smoothness much.
Finalist with_best_smoothness(const Search& found, const Problem& problem, Progress& progress) {
  constexpr double kPlentyPerDf = 200;
  const Components& space = found.sample.space;
  Route best = fine_tuned(found.route(), found.sample, problem.workers);
  if (!found.decisive)
    best = held_in_order(std::move(best), found.route(), found.sample, problem.workers);
  progress.catch_up(best.name, best.estimate, &space);
  for (std::size_t rows = found.sample.size();
       rows < problem.drawn.size() && !found.sample.merged;) {
    // With hundreds of rows to each degree of freedom, it is not the sample that limits the detail.
    // A loop still gains, as it may then be held closer to its rows.
    if (!best.closed() && real(rows) > kPlentyPerDf * best.df) break;
    rows *= 4;
    const SearchSample more(problem, first_rows(problem, rows), space, 0);
    const Setting setting = more.setting(problem.workers);
    const double before = best.df;
    const Route last =
        judged(best.name, {best.estimate.shape, best.estimate.smoothness, setting}, more);
    best = fine_tuned(last, more, problem.workers);
    if (!found.decisive) best = held_in_order(std::move(best), last, more, problem.workers);
    progress.catch_up(best.name, best.estimate, &space);
    if (best.df < 1.5 * before) break;
  }
  return finalist(best, found.sample);
}

/// The smoothness that the user asked for, as far as a loop can bear it.
Smoothness bearable(Smoothness amount, const Estimate& estimate) {
  if (estimate.path().closed() && amount.form == Smoothness::Form::kDf) {
    const double length = estimate.shape.length();
    amount.value = std::max(amount.value,
                            least_loop_df(length, std::max(0.3 * estimate.width(), 1e-3 * length)));
  }
  return amount;
}

/// The chosen route, the user's own, and a few others that are no longer. Those may suit a stiff
/// curve better. A longer one would win under a given penalty merely by being nearer to everything.
std::vector<std::size_t> worth_refitting(const Search& found, const Problem& problem) {
  constexpr std::size_t kMostRoutes = 4;
  constexpr double kNoLonger = 1.05;
  constexpr double kAlike = 0.95;
  std::vector<std::size_t> kept = {found.chosen};
  const Estimate& own = found.route().estimate;
  const bool stiffer = problem.smoothness->penalty(own.shape, own.sums) > own.penalty();
  for (const std::size_t k : contenders(found.candidates, found.sample)) {
    const Route& route = found.candidates[k];
    if (stiffer && kept.size() < kMostRoutes &&
        route.length() < kNoLonger * found.route().length() &&
        std::none_of(kept.begin(), kept.end(), [&](std::size_t other) {
          return k == other || agreement(route, found.candidates[other]) > kAlike;
        }))
      kept.push_back(k);
  }
  for (std::size_t k = 0; k < found.candidates.size(); ++k) {
    if (problem.given_start(found.candidates[k].name) != nullptr &&
        std::ranges::count(kept, k) == 0)
      kept.push_back(k);
  }
  return kept;
}

std::vector<Finalist> with_given_smoothness(const Search& found, const Problem& problem,
                                            Progress& progress) {
  const std::vector<std::size_t> kept = worth_refitting(found, problem);
  const Setting setting = found.sample.setting();
  std::vector<Route> routes = problem.workers.map(kept.size(), [&](std::size_t k) {
    const Route& route = found.candidates[kept[k]];
    const Smoothness amount = bearable(*problem.smoothness, route.estimate);
    // Under a great penalty these unchecked steps would shrink a loop to a point, so they stop at
    // the stiffest that it can bear, and leave the rest to the descent.
    const Smoothness stiffest = bearable({Smoothness::Form::kDf, 0}, route.estimate);
    const bool shrinks = route.closed() && amount.form == Smoothness::Form::kPenalty &&
                         amount.value > stiffest.penalty(route.estimate.shape, route.estimate.sums);
    const Estimate eased =
        resmoothed(route.estimate, shrinks ? stiffest : amount, setting, Update::Kind::kSmooth);
    Route refit = judged(route.name, stepped(eased, setting, 8), found.sample);
    refit.estimate.smoothness = amount;
    refit.tuned = true;
    return refit;
  });
  std::size_t best = 0;
  for (std::size_t k = 1; k < routes.size(); ++k) {
    if (routes[k].score < routes[best].score &&
        (found.decisive || keeps_order(routes[0], routes[k])))
      best = k;
  }
  std::swap(routes[0], routes[best]);
  std::vector<Finalist> finalists;
  for (Route& route : routes) {
    progress.catch_up(route.name, route.estimate, &found.sample.space);
    finalists.push_back(finalist(route, found.sample));
  }
  // Under a penalty, all that are listed go on to descend and compete.
  if (problem.options.penalty) return finalists;
  for (const std::size_t k : by_score(found.candidates)) {
    if (std::ranges::count(kept, k) > 0) continue;
    finalists.push_back(finalist(found.candidates[k], found.sample));
    finalists.back().tuned = false;
  }
  return finalists;
}

}  // namespace

std::vector<Finalist> choose_smoothness(const Search& found, const Problem& problem,
                                        Progress& progress) {
  progress.begin(Stage::kSmoothness);
  if (problem.smoothness) return with_given_smoothness(found, problem, progress);
  Finalist best = with_best_smoothness(found, problem, progress);
  if (auto rebalanced = follow_rare_rows(best, found, problem, progress)) return *rebalanced;
  return led_by(std::move(best), found);
}

}  // namespace midline
