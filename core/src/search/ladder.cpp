#include "search/ladder.hpp"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

#include "midline/limits.hpp"
#include "search/choice.hpp"
#include "solve/descent.hpp"

namespace midline {
namespace {

/// Below this nominal df an open curve is nearly straight, and the next rung down is the line.
constexpr double kLowestRung = 2;
/// Past this many degrees of freedom a row, leaving a row out no longer tests the curve.
constexpr double kMostDfPerRow = 0.7;
/// The score is a little noisy, so one rung that is worse by less than this, summed over the rows,
/// does not end a walk.
constexpr double kScoreNoise = 5;

/// The swelling is kept to what the rows could just show.
double stiffest_loop(const Route& route, const SearchSample& sample) {
  return least_loop_df(route.length(), 3 * route.estimate.width() / std::sqrt(real(sample.size())));
}

std::optional<double> next_df(const Route& route, const SearchSample& sample, double ratio) {
  if (route.estimate.shape.straight())
    return ratio > 1 ? std::optional(kLowestRung + 0.5) : std::nullopt;
  const double now = route.estimate.smoothness.value;
  double next = 1 + (now - 1) * ratio;
  if (ratio > 1) {
    if (next > limits::kDf || route.df > kMostDfPerRow * real(sample.size())) return std::nullopt;
  } else if (route.path().skeleton() != nullptr) {
    if (next < kLowestRung) return std::nullopt;
  } else if (route.closed()) {
    next = std::max(next, stiffest_loop(route, sample));
    if (next > 0.97 * now) return std::nullopt;
  }
  return next;
}

Route rung_at(double df, const Route& from, const SearchSample& sample, const Workers& workers) {
  const Setting setting = sample.setting(workers);
  const Smoothness amount = df < kLowestRung && !from.closed()
                                ? Smoothness::straight()
                                : Smoothness{Smoothness::Form::kNominalDf, df};
  return judged(from.name, stepped(resmoothed(from.estimate, amount, setting), setting), sample);
}

/// The best rung in one direction, if any improves on the start.
std::optional<Route> walk(const Route& start, const SearchSample& sample, double ratio,
                          const Admits& admits, const Workers& workers) {
  const double slightly = kScoreNoise / sample.likelihood.effective_rows();
  std::optional<Route> best;
  std::optional<Route> missed;
  while (true) {
    const Route& leader = best ? *best : start;
    const Route& last = missed ? *missed : leader;
    const std::optional<double> df = next_df(last, sample, ratio);
    if (!df) return best;
    Route rung = rung_at(*df, last, sample, workers);
    if (!admits(rung)) return best;
    if (rung.score < leader.score) {
      best = std::move(rung);
      missed.reset();
    } else if (!missed && rung.score <= leader.score + slightly) {
      missed = std::move(rung);
    } else {
      return best;
    }
  }
}

}  // namespace

Route climbed(const Route& route, const SearchSample& sample, double ratio, const Admits& admits,
              const Workers& workers) {
  const bool swollen =
      route.closed() && route.estimate.smoothness.value < 0.9 * stiffest_loop(route, sample);
  Route start = swollen ? rung_at(stiffest_loop(route, sample), route, sample, workers) : route;
  // A sample too small to share out leaves a thread free to try the way up meanwhile.
  const bool both = workers.several() && sample.size() <= kSearchRows;
  std::atomic<bool> went_down = false;
  const auto try_way = [&](std::size_t way) {
    const auto goes_on = [&](const Route& rung) {
      return (way == 0 || !went_down) && admits(rung);
    };
    if (way == 1 && went_down) return std::optional<Route>();
    std::optional<Route> found =
        walk(start, sample, way == 0 ? 1 / ratio : ratio, goes_on, both ? Workers() : workers);
    if (way == 0) went_down = found.has_value();
    return found;
  };
  std::vector<std::optional<Route>> ways = (both ? workers : Workers()).map(2, try_way);
  std::optional<Route> best = std::move(ways[went_down ? 0 : 1]);
  Route result = std::move(best).value_or(std::move(start));
  result.tuned = true;
  return result;
}

Route fine_tuned(const Route& route, const SearchSample& sample, const Workers& workers) {
  constexpr double kFineRung = 1.22;
  const Route settled =
      judged(route.name, stepped(route.estimate, sample.setting(workers), 2), sample);
  const auto admits = [&](const Route& rung) { return keeps_order(settled, rung); };
  return climbed(settled, sample, kFineRung, admits, workers);
}

Route held_in_order(Route route, const Route& anchor, const SearchSample& sample,
                    const Workers& workers) {
  // A descent that has begun to hook falls far below this. At 0.99, a few dozen rows are stiffened
  // for moving one of them.
  constexpr double kHeldOrder = 0.97;
  const auto kept = [&](const Route& rung) {
    constexpr int kEnoughSteps = 60;
    const Estimate& now = rung.estimate;
    const LossScale scale = frozen_scale(now, sample.loss);
    LocalObjective objective({sample.points(), sample.weights()}, nullptr, scale, workers);
    const DescentRules rules{now.penalty(), sample.pins, sample.radius, kEnoughSteps,
                             FitOptions().tol};
    const Shape last = descend(now.shape, objective, rules).last.shape;
    return anchor.order.agreement(
        {place_rows(sample.points(), last.index, workers).positions, rung.closed()});
  };
  for (double agreement = kept(route); agreement < kHeldOrder;) {
    const std::optional<double> df = next_df(route, sample, 1 / 1.3);
    if (!df) break;
    Route stiffer = rung_at(*df, route, sample, workers);
    const double now = kept(stiffer);
    if (now < agreement - 0.01) break;
    agreement = now;
    route = std::move(stiffer);
    route.tuned = true;
  }
  return route;
}

}  // namespace midline
