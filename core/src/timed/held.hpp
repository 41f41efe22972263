#pragma once

#include <cstddef>
#include <vector>

#include "search/problem.hpp"
#include "timed/way.hpp"

namespace midline {

/// What a curve is fitted to once times have fixed where along it each point belongs.
struct Held : Observations {
  /// Points that share a number come from one pass, and are not independent.
  std::vector<std::size_t> units;
  /// The standard error of each, in each column.
  std::vector<double> errors;
};

/// The tracks' runs, each at its place on the way. The way is smoothed, and they are placed again.
Held hold_tracks(const std::vector<Track>& tracks, const Way& way, const Workers& workers);

/// Makes room for the pins beyond the points. Throws InputError if they run against the times.
void reach_pins(Held& held, const Way& way, const Pins& pins);

/// The curve through held points, and how its descent went.
struct Settled {
  Regression line;
  /// The points' weights, with those of the loss.
  std::vector<double> weights;
  Criterion criterion;
  std::vector<double> trace;
  Stop stop;
};

/// Chooses the smoothness unless the user has, and reweights until the loss settles.
Settled settle(const Held& held, const Way& way, const Problem& problem);

}  // namespace midline
