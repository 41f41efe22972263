#include "timed/held.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/loss.hpp"
#include "model/tube.hpp"
#include "support/require.hpp"

namespace midline {
namespace {

/// Beside other passes, a pause counts for no more than this many usual runs.
constexpr double kLongestPause = 3;
/// A track that advances along the way by less than this share of its own steps is not on it.
constexpr double kLeastAdvance = 0.2;
constexpr int kRounds = 2;
constexpr std::size_t kPointsForTube = 8000;

/// NaN for the runs that are off the way.
std::vector<double> places_on(const Guide& guide, const Track& track, double tolerance) {
  // Beside a bend, nearest points bunch up or leap. Between probes the track keeps its own pace.
  const std::vector<std::size_t> probes =
      track.every(std::max(2 * guide.spacing(), std::min(tolerance, track.length / 12)));
  const std::vector<Anchor> anchors = guide.follow(select_rows(track.vertices, probes), tolerance);
  std::vector<double> at(track.size(), kNaN);
  for (std::size_t k = 1; k < probes.size(); ++k) {
    const double own = track.at[probes[k]] - track.at[probes[k - 1]];
    const double advance = anchors[k].position - anchors[k - 1].position;
    if (std::max(anchors[k].distance, anchors[k - 1].distance) > tolerance ||
        !(advance > kLeastAdvance * own))
      continue;
    for (std::size_t i = probes[k - 1]; i <= probes[k]; ++i)
      at[i] = anchors[k].position - advance * (track.at[probes[k]] - track.at[i]) / own;
  }
  return at;
}

void add_track(Held& held, const Track& track, std::span<const double> at, std::size_t unit,
               double heaviest) {
  for (std::size_t i = 0; i < track.size(); ++i) {
    if (std::isnan(at[i])) continue;
    held.add(track.points[i], std::min(track.weights[i], heaviest), at[i]);
    held.units.push_back(unit);
    held.errors.push_back(track.noise / std::sqrt(track.counts[i]));
  }
}

Held alone(const Track& track, bool closed) {
  Held held;
  add_track(held, track, track.at, 0, kInfinity);
  held.closed = closed;
  held.length = Path::through(track.vertices, closed).length();
  held.rows = track.rows;
  held.within = track.within;
  return held;
}

// Each pass keeps to one side for a while, so runs and not rows are what is independent.
Held pooled(const std::vector<Track>& tracks, const Path& path, const Way& way,
            const Workers& workers) {
  const Guide guide = way.guide(path);
  const auto places = workers.map(
      tracks.size(), [&](std::size_t k) { return places_on(guide, tracks[k], way.tolerance); });
  Held held;
  for (std::size_t k = 0; k < tracks.size(); ++k) {
    std::vector<double> weights = tracks[k].weights;
    add_track(held, tracks[k], places[k], k, kLongestPause * quantile(weights, 0.5));
  }
  if (held.size() < 2) return {};
  held.closed = way.closed;
  held.rows = real(held.size());
  const double first = way.closed ? 0 : std::ranges::min(held.at);
  held.length = way.closed ? path.length() : std::ranges::max(held.at) - first;
  for (double& at : held.at) at -= way.closed ? held.length * std::floor(at / held.length) : first;
  return held;
}

std::vector<double> squared_residuals(const Held& held, const Path& path) {
  std::vector<double> squared(held.size());
  std::vector<double> point(path.dimensions());
  for (std::size_t i = 0; i < squared.size(); ++i) {
    path.point(held.place(i, path.pieces()), point);
    squared[i] = squared_distance(point, held.points[i]);
  }
  return squared;
}

std::vector<double> cutoffs_about(const Held& held, const Path& path) {
  const std::vector<double> squared = squared_residuals(held, path);
  Placement some;
  for (std::size_t i = 0; i < held.size(); i += held.size() / kPointsForTube + 1) {
    some.feet.push_back({held.place(i, path.pieces()), squared[i]});
    some.positions.push_back(path.rough_position(some.feet.back().place));
  }
  some.order = sorted_order(some.positions);
  const Tube tube = measure_tube(path, some);
  std::vector<double> cutoffs(held.size());
  for (std::size_t i = 0; i < cutoffs.size(); ++i)
    cutoffs[i] = tube.at(path, held.place(i, path.pieces()));
  return cutoffs;
}

/// Sets the weights and the criterion for the line as it is.
void reweigh(Settled& now, const Held& held, std::span<const double> cutoffs) {
  const std::vector<double> squared = squared_residuals(held, now.line.spline.path());
  double loss = held.within;
  for (std::size_t i = 0; i < held.size(); ++i) {
    const Pull pull = robust_pull(squared[i], cutoffs[i]);
    now.weights[i] = held.weights[i] * pull.weight;
    loss += held.weights[i] * pull.loss;
  }
  const double bending = now.line.bending;
  now.criterion = {loss, bending > 0 && now.line.penalty > 0 ? bending / now.line.penalty : 0,
                   loss + bending};
}

}  // namespace

Held hold_tracks(const std::vector<Track>& tracks, const Way& way, const Workers& workers) {
  if (way.is_the_track) return alone(tracks[0], way.closed);
  Held held = pooled(tracks, Path::through(way.vertices, way.closed), way, workers);
  for (int round = 1; round < kRounds && held.length > 0; ++round) {
    const Path path = cross_validated(held).spline.path();
    if (!(path.length() > 0)) break;
    if (Held again = pooled(tracks, path, way, workers); again.length > 0) held = std::move(again);
  }
  return held;
}

void reach_pins(Held& held, const Way& way, const Pins& pins) {
  const auto gap = [&](const std::vector<double>& pin, std::size_t vertex) {
    return pin.empty() ? 0 : std::sqrt(squared_distance(pin, way.vertices[vertex]));
  };
  const std::size_t last = way.vertices.rows() - 1;
  const double before = gap(pins.start, 0);
  const double after = gap(pins.end, last);
  require(before + after <= 2 * (gap(pins.start, last) + gap(pins.end, 0)) + held.length / 4,
          "time", "and the pins ask for opposite directions. Leave one out, or swap the pins.");
  for (double& at : held.at) at += before;
  held.length += before + after;
}

Settled settle(const Held& held, const Way& way, const Problem& problem) {
  const Smoothness amount =
      problem.smoothness ? *problem.smoothness
                         : Smoothness{Smoothness::Form::kPenalty, cross_validated(held).penalty};
  // A basis twice as fine as the bandwidth, since the points may crowd into a part of the length.
  std::size_t spans =
      amount.spans(Path::through(way.vertices, way.closed), sum(held.weights), 2 * held.size());
  if (spans > 1) spans = std::min(2 * spans, amount.most_spans);
  const auto solved = [&](std::span<const double> weights, std::optional<double> penalty) {
    const Regressor regressor(held, weights, spans);
    if (spans == 1) return regressor.solve(kInfinity, problem.pins);
    if (!penalty && amount.form == Smoothness::Form::kDf)
      penalty = regressor.penalty_for(amount.value);
    return regressor.solve(penalty.value_or(amount.value), problem.pins);
  };

  Settled now{solved(held.weights, {}), held.weights, {}, {}, Stop::kMaxIterations};
  // A single track has nothing to be outvoted by, and its glitches are already gone.
  std::vector<double> cutoffs(held.size(), kInfinity);
  const bool robust = problem.options.loss == Loss::kRobust && !way.is_the_track;
  for (int round = 0; robust && round < kRounds; ++round) {
    cutoffs = cutoffs_about(held, now.line.spline.path());
    reweigh(now, held, cutoffs);
    now.line = solved(now.weights, {});
  }
  reweigh(now, held, cutoffs);
  now.trace = {now.criterion.total};
  for (int step = 0; step < problem.options.max_iter && now.stop != Stop::kConverged; ++step) {
    problem.workers.poll();
    Settled next{solved(now.weights, now.line.penalty), now.weights, {}, now.trace, now.stop};
    reweigh(next, held, cutoffs);
    const double gain = now.criterion.total - next.criterion.total;
    next.trace.push_back(next.criterion.total);
    if (gain > 0) now = std::move(next);
    if (gain <= problem.options.tol * now.criterion.total) now.stop = Stop::kConverged;
  }
  return now;
}

}  // namespace midline
