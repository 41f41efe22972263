#include "timed/timed_fit.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "checks/fit_result.hpp"
#include "checks/plain_findings.hpp"
#include "search/orientation.hpp"
#include "search/progress.hpp"
#include "support/require.hpp"
#include "timed/timed_verdict.hpp"

namespace midline {
namespace {

/// A curve that is found without the times replaces the one through them if it lies this many times
/// nearer to the rows, and agrees with the times within this much as well.
constexpr double kNearer = 1.4;
constexpr double kAsConcordant = 0.05;
/// Shuffled times give a concordance of less than the first, and a curve follows them from the
/// second.
constexpr double kUnrelated = 0.2;
constexpr double kAgreed = 0.5;
/// The rows of a thin curve lie within this share of its length.
constexpr double kThin = 0.02;
/// Fewer times than this, on a small share of the rows, can only say which way a curve runs.
constexpr std::size_t kFewTimes = 30;
/// An end grows over rows within this many median distances of the line, and of each other.
constexpr double kMedians = 6;

/// A curve, and what it was made from.
struct Draft {
  Fit fit;
  TimedModel model;
  /// Whether the times are so many and so fine that they leave the rows nothing to add.
  bool complete = false;
};

double reach_beyond(const Curve& curve, const Projection& placed, const Excerpt& excerpt,
                    bool at_end) {
  const Path& path = curve.geometry().index.path();
  const Place place = at_end ? path.end() : Place{};
  std::vector<double> tip(path.dimensions());
  std::vector<double> outward = tip;
  path.point(place, tip);
  path.tangent(place, outward);
  const double width = kMedians * median_distance(placed);
  std::vector<double> overshoots;
  for (std::size_t i = 0; i < placed.position.size(); ++i) {
    if (placed.position[i] != (at_end ? path.length() : 0)) continue;
    std::vector<double> row(excerpt.points[i].begin(), excerpt.points[i].end());
    curve.geometry().frame.enter(row);
    double along = 0;
    for (std::size_t j = 0; j < row.size(); ++j)
      along += std::isnan(row[j]) ? 0 : (row[j] - tip[j]) * (at_end ? outward[j] : -outward[j]);
    if (square(placed.distance[i]) - square(along) <= square(width + along / 3))
      overshoots.push_back(along);
  }
  std::ranges::sort(overshoots);
  double reach = 0;
  for (const double along : overshoots) {
    if (along <= reach + width + 5 * path.length() / real(placed.position.size()))
      reach = std::max(reach, along);
  }
  return reach;
}

/// At the roots, or else at the first row of the first pass.
Place origin_of(const Path& loop, const Excerpt& excerpt, const Curve& curve,
                const Problem& problem) {
  if (problem.roots.rows() > 0) return place_of_roots(loop, problem.roots);
  return loop.place(excerpt.on(curve).position[0]);
}

std::optional<Draft> through_the_times(const Problem& problem, const Rows& rows,
                                       const Passes& passes, const Excerpt& excerpt) {
  std::vector<Track> tracks;
  std::vector<double> times(passes.size());
  std::vector<double> covered(passes.size());
  const auto track_in = [&](std::size_t k) {
    const Ticks ticks = ticks_of(rows, problem.frame, passes, passes[k], problem.options.loss);
    times[k] = real(ticks.size());
    std::optional<Track> track = track_of(ticks);
    if (track) covered[k] = ticks.rows;
    return track;
  };
  for (std::optional<Track>& track : problem.workers.map(passes.size(), track_in)) {
    if (track) tracks.push_back(std::move(*track));
  }
  if (tracks.empty()) return std::nullopt;
  const Way way = merge_tracks(tracks, problem.closed, problem.workers);
  if (way.closed && way.vertices.rows() < 3) return std::nullopt;
  Held held = hold_tracks(tracks, way, problem.workers);
  if (!(held.length > 0)) return std::nullopt;
  reach_pins(held, way, problem.pins);
  Settled settled = settle(held, way, problem);
  const Regression& line = settled.line;
  const Path path = line.spline.path();
  if (!(path.length() > 1e-9 * held.length)) return std::nullopt;

  held.weights = std::move(settled.weights);
  TimedModel model{std::move(held), path.pieces(), line.penalty};
  const Curve bare = model.curve(line.spline, problem.frame);
  if (way.closed) {
    model.origin = origin_of(path, excerpt, bare, problem);
  } else {
    const Projection placed = excerpt.on(bare);
    if (problem.pins.start.empty()) model.beyond[0] = reach_beyond(bare, placed, excerpt, false);
    if (problem.pins.end.empty()) model.beyond[1] = reach_beyond(bare, placed, excerpt, true);
  }
  Fit fit{.curve = model.curve(line.spline, problem.frame),
          .df = line.df,
          .penalty = line.penalty,
          .loss = problem.options.loss,
          .criterion = settled.criterion,
          .trace = std::move(settled.trace),
          .stop = settled.stop,
          .start = "time"};
  fit.candidates = {{fit.start, fit.curve, fit.df, fit.criterion, timed_score(line, model.held),
                     fit.converged(), false}};

  const bool fine =
      2 * sum(times) > real(passes.rows()) || std::ranges::max(times) > 4 * line.df + kFewTimes;
  const bool complete = fine &&
                        sum(covered) > 0.9 * real(rows.size() - count_absent(rows.weights)) &&
                        median_distance(excerpt.on(fit.curve, false)) < kThin * fit.curve.length();
  return Draft{std::move(fit), std::move(model), complete};
}

/// How a curve suits the rows when they are free to lie anywhere on it.
struct Suitability {
  double distance;
  double concordance;
};

Suitability suitability(const Curve& curve, const Excerpt& excerpt) {
  const Projection free = excerpt.on(curve, false);
  return {median_distance(free), excerpt.concordance_of(curve, free.position)};
}

/// A fit that does not know the times, turned to run as they do.
Fit from_the_rows(const Problem& problem, const Excerpt& excerpt, const Observer& observer,
                  const Curve* start = nullptr) {
  FitOptions options = problem.options;
  options.root.clear();
  if (start != nullptr) options.starts = {start->vertices()};
  const Observer silent{{}, observer.poll};
  Problem own = prepare(problem.source, options, silent);
  Fit fit = fit_curve(own, silent);
  CurveData data = fit.curve.data();
  if (options.pin_start.empty() && options.pin_end.empty() &&
      suitability(fit.curve, excerpt).concordance < 0) {
    data.points = reversed_rows(data.points);
    std::reverse(data.cutoff.begin(), data.cutoff.end());
    fit.curve = Curve(data);
  }
  if (data.closed) {
    const Path& loop = fit.curve.geometry().index.path();
    data.points = bezier_from(loop, origin_of(loop, excerpt, fit.curve, problem));
    data.cutoff = {std::ranges::max(data.cutoff)};
    fit.curve = Curve(std::move(data));
  }
  return fit;
}

/// Coarse or scarce times give a route that cuts the bends of a thin cloud. The rows then have a
/// better one, which may need the times only to get it across a crossing.
std::optional<Fit> better_than(const Fit& timed, Fit plain, const Problem& problem,
                               const Passes& passes, const Excerpt& excerpt,
                               const Observer& observer, std::vector<Finding>& findings) {
  const Suitability own = suitability(timed.curve, excerpt);
  Suitability other = suitability(plain.curve, excerpt);
  if (passes.rows() < std::min(kFewTimes, problem.drawn.size() / 5) && other.concordance >= kAgreed)
    return plain;
  if (kNearer * other.distance > own.distance) return std::nullopt;
  const bool unrelated = own.concordance < kUnrelated;
  if (other.concordance < 1 - kAsConcordant && !unrelated) {
    Fit steered = from_the_rows(problem, excerpt, observer, &timed.curve);
    const Suitability third = suitability(steered.curve, excerpt);
    if (kNearer * third.distance <= own.distance && third.concordance > other.concordance) {
      plain = std::move(steered);
      plain.start = plain.candidates[0].name = "time";
      other = third;
    }
  }
  if (other.concordance >= own.concordance - kAsConcordant || unrelated) return plain;
  // In a thick cloud the rows may simply vary most in a way that has nothing to do with time.
  if (other.distance > kThin * plain.curve.length()) return std::nullopt;
  findings.push_back(
      {.kind = "time_conflict",
       .message = "The rows lie much nearer to another curve, which the times contradict.",
       .advice = "Check the order of the times, and compare a fit without them.",
       .evidence = {{"ratio_of_distances", other.distance / own.distance}},
       .doubt = true});
  return std::nullopt;
}

void check_times_order(const Problem& problem, const Passes& passes) {
  require(problem.options.starts.empty(), "starts",
          "and time both set the route. Give only one of them.");
  require(passes.size() > 0, "time",
          std::string("needs two distinct values") +
              (problem.options.passes.empty() ? "" : " within a pass") +
              " to order the rows by. Leave it out if there are none.");
}

}  // namespace

TimedFit fit_in_time(const Problem& problem, const Rows& rows, const Observer& observer) {
  const FitOptions& options = problem.options;
  const Passes passes(rows, options.time, options.passes, problem.workers);
  check_times_order(problem, passes);
  Excerpt excerpt(problem, rows, passes);
  std::optional<Draft> draft = through_the_times(problem, rows, passes, excerpt);
  std::vector<Finding> of_the_rows;
  if (!draft || !draft->complete) {
    Fit plain = from_the_rows(problem, excerpt, observer);
    of_the_rows = plain.findings;
    std::erase_if(of_the_rows, [&](const Finding& finding) {
      return finding.kind != "branching" && (draft || finding.kind != "no_curve");
    });
    std::optional<Fit> better = draft ? better_than(draft->fit, std::move(plain), problem, passes,
                                                    excerpt, observer, of_the_rows)
                                      : std::move(plain);
    if (better) {
      if (better->start == "time") of_the_rows.clear();
      if (const double agreed = suitability(better->curve, excerpt).concordance; agreed < kAgreed) {
        of_the_rows.push_back(
            {.kind = "time_conflict",
             .message =
                 "The times trace no route through the rows, so the curve was found without them.",
             .advice = "Check the times. If they are of separate trips, label those as passes.",
             .evidence = {{"concordance", agreed}},
             .doubt = true});
      }
      TimedModel model = model_of(*better, excerpt, problem);
      draft = {std::move(*better), std::move(model)};
    }
  }
  TimedFit result{std::move(draft->fit), std::move(draft->model), std::move(excerpt)};
  result.fit.findings = std::move(of_the_rows);
  result.fit.rows = result.fit.curve.project(rows.points, placing(options, observer.poll));
  judge_in_time(result, problem, passes);
  Progress progress(observer, problem.frame);
  progress.begin(Stage::kDescent);
  progress.tell(result.fit.start, result.fit.curve.geometry().index.path());
  return result;
}

}  // namespace midline
