#pragma once

#include <cmath>

namespace midline::classic {

/// A local minimum of `f` between `low` and `high`, by Brent's mix of golden sections and
/// parabolas. The tolerances are smooth.spline's, so that both settle in the same valley.
template <typename Function>
double brent_minimum(const Function& f, double low, double high) {
  struct Trial {
    double at;
    double value;
  };
  const double golden = (3 - std::sqrt(5.0)) / 2;
  const double start = low + golden * (high - low);
  Trial best = {start, f(start)};
  Trial second = best;
  Trial third = best;
  double step = 0;
  double earlier_step = 0;
  for (int round = 0; round < 500; ++round) {
    const double middle = (low + high) / 2;
    const double least = 2e-8 * std::abs(best.at) + 1e-4 / 3;
    if (std::abs(best.at - middle) <= 2 * least - (high - low) / 2) break;

    bool parabolic = false;
    if (std::abs(earlier_step) > least) {
      const double r = (best.at - second.at) * (best.value - third.value);
      const double q = (best.at - third.at) * (best.value - second.value);
      const double move = ((best.at - third.at) * q - (best.at - second.at) * r) / (2 * (r - q));
      const double vertex = best.at + move;
      parabolic = std::abs(move) < std::abs(earlier_step) / 2 && vertex > low && vertex < high;
      earlier_step = step;
      const bool near_end = vertex - low < 2 * least || high - vertex < 2 * least;
      step = near_end ? std::copysign(least, middle - best.at) : move;
    }
    if (!parabolic) {
      earlier_step = (best.at >= middle ? low : high) - best.at;
      step = golden * earlier_step;
    }

    const double at = best.at + (std::abs(step) >= least ? step : std::copysign(least, step));
    const Trial trial = {at, f(at)};
    if (trial.value <= best.value) {
      (at >= best.at ? low : high) = best.at;
      third = second;
      second = best;
      best = trial;
      continue;
    }
    (at < best.at ? low : high) = at;
    if (trial.value <= second.value || second.at == best.at) {
      third = second;
      second = trial;
    } else if (trial.value <= third.value || third.at == best.at || third.at == second.at) {
      third = trial;
    }
  }
  return best.at;
}

}  // namespace midline::classic
