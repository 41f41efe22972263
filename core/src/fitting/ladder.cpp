#include "fitting/ladder.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "midline/limits.hpp"

namespace midline {
namespace {

/// Below this nominal df an open curve is nearly straight, and the next rung down is the line.
constexpr double kLowestRung = 2;

/// The swelling is kept to what the rows could just show.
double stiffest_loop(Trial& trial, const Arena& arena) {
  return least_loop_df(trial.shape.length(),
                       3 * trial.width(arena) / std::sqrt(real(arena.points.rows())));
}

std::optional<Smoothness> next_rung(Trial& trial, const Arena& arena, double ratio) {
  if (trial.shape.straight()) {
    return ratio > 1 ? std::optional(Smoothness{Smoothness::Form::kNominalDf, kLowestRung + 0.5})
                     : std::nullopt;
  }
  const double now = trial.smoothness.value;
  double next = 1 + (now - 1) * ratio;
  if (ratio > 1) {
    if (next > limits::kDf || trial.df > 0.7 * real(arena.points.rows())) return std::nullopt;
  } else if (trial.shape.spline.closed) {
    next = std::max(next, stiffest_loop(trial, arena));
    if (next > 0.97 * now) return std::nullopt;
  } else if (next < kLowestRung) {
    return Smoothness::straight();
  }
  return Smoothness{Smoothness::Form::kNominalDf, next};
}

/// Returns whether `best` was improved on.
bool walk(Trial& best, const Cloud& cloud, const Arena& arena, double ratio) {
  // The score is a little noisy, so one rung that is only slightly worse does not end the walk.
  const double slightly = 5.0 / cloud.evidence;
  bool improved = false;
  Trial trial = best;
  for (int misses = 0; misses < 2 && trial.score <= best.score + slightly;) {
    const std::optional<Smoothness> rung = next_rung(trial, arena, ratio);
    if (!rung) break;
    trial.retune(*rung, arena);
    trial.step(arena, 1);
    trial.judge(cloud, arena);
    if (trial.score < best.score) {
      best = trial;
      improved = true;
      misses = 0;
    } else {
      ++misses;
    }
  }
  return improved;
}

void enter_ladder(Trial& trial, const Cloud& cloud, const Arena& arena) {
  trial.dropped_early = false;
  if (!trial.shape.spline.closed || trial.smoothness.value >= 0.9 * stiffest_loop(trial, arena))
    return;
  trial.retune({Smoothness::Form::kNominalDf, stiffest_loop(trial, arena)}, arena);
  trial.step(arena);
  trial.judge(cloud, arena);
}

}  // namespace

void climb(Trial& trial, const Cloud& cloud, const Arena& arena, double ratio) {
  enter_ladder(trial, cloud, arena);
  if (!walk(trial, cloud, arena, 1 / ratio)) walk(trial, cloud, arena, ratio);
}

void climb_both_ways(Trial& trial, const Cloud& cloud, const Arena& arena, double ratio,
                     const Workers& workers) {
  enter_ladder(trial, cloud, arena);
  Trial up = trial;
  workers.run(2, [&](std::size_t way) {
    walk(way == 0 ? trial : up, cloud, arena, way == 0 ? 1 / ratio : ratio);
  });
  if (up.score < trial.score) trial = std::move(up);
}

}  // namespace midline
