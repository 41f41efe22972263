#include "timed/timed_verdict.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "checks/fit_result.hpp"
#include "checks/plain_findings.hpp"
#include "checks/verdict.hpp"
#include "search/orientation.hpp"
#include "support/require.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

/// A pass whose concordance is below this does not advance. Shuffled times give 0.1 either way.
constexpr double kAdvancing = 0.3;
/// A row is held away by its time when that adds this many deviations of the noise to its distance.
constexpr double kHeldAway = 4;
/// Conflicts on these shares of the timed rows are a note, and a doubt. They were not fitted to
/// data.
constexpr double kNoted = 0.02;
constexpr double kDoubted = 0.2;
/// A stretch of the curve lies on no pass if even the nearest tenth of its rows are this many
/// median distances away. Noise would have to be 27 times its usual size there to do that.
constexpr double kOffEveryPass = 5;
constexpr std::size_t kReplicates = 4;

Placement of_drawn_rows(const Fit& fit, const Problem& problem) {
  const Path& path = fit.curve.geometry().index.path();
  Placement placed;
  placed.positions = select(fit.rows.position, problem.drawn.source);
  for (const std::size_t row : problem.drawn.source) {
    placed.feet.push_back(
        {path.rough_place(fit.rows.position[row]), square(fit.rows.distance[row])});
  }
  placed.order = sorted_order(placed.positions);
  return placed;
}

/// The length of a piece. Detail much finer than this is smoothed away.
double grain(const Curve& curve) {
  return curve.length() / real(curve.geometry().index.path().pieces());
}

std::optional<Finding> backward_passes(const Fit& fit, const Passes& passes) {
  std::vector<std::size_t> rows;
  std::size_t count = 0;
  for (std::size_t k = 0; k < passes.size(); ++k) {
    if (concordance(fit.curve, fit.rows.position, passes, k) >= kAdvancing) continue;
    rows.insert(rows.end(), passes[k].begin(), passes[k].end());
    ++count;
  }
  if (count == 0) return std::nullopt;
  std::ranges::sort(rows);
  const double share = real(rows.size()) / real(passes.rows());
  Finding finding{"time_conflict",
                  "The rows do not move on along the curve as their times rise.",
                  "Check the times. If they are of separate trips, label those as passes.",
                  {{"share", share}, {"passes", real(count)}},
                  std::move(rows)};
  if (passes.size() > 1) {
    finding.message = "In " + std::to_string(count) + " of the " + std::to_string(passes.size()) +
                      " passes the rows do not move on along the curve as their times rise.";
    finding.advice = "If they run the other way, negate their times or fit each direction alone.";
  }
  finding.doubt = share > kDoubted;
  return finding;
}

std::optional<Finding> held_away(const Fit& fit, const Excerpt& excerpt) {
  const Projection free = excerpt.on(fit.curve, false);
  const double noise = noise_from(median_distance(free), fit.curve.dimensions());
  std::vector<std::size_t> rows;
  double timed = 0;
  for (std::size_t i = 0; i < excerpt.source.size(); ++i) {
    timed += excerpt.labels[i] >= 0 ? 1 : 0;
    if (square(fit.rows.distance[excerpt.source[i]]) - square(free.distance[i]) >
        square(kHeldAway * noise) + square(grain(fit.curve) / 2))
      rows.push_back(excerpt.source[i]);
  }
  const double share = real(rows.size()) / timed;
  if (rows.size() < 3 || share < kNoted) return std::nullopt;
  std::ranges::sort(rows);
  Finding finding{
      "time_conflict",
      "The times of " + percent(share) +
          " of the rows keep them far from the part of the curve that they lie nearest.",
      "Check the times, and compare a fit without them.",
      {{"share", share}},
      std::move(rows)};
  finding.doubt = share > kDoubted;
  return finding;
}

/// Where passes take different roads, their mean runs between the roads.
std::optional<Finding> parted_passes(const Fit& fit, const Placement& placed,
                                     const Problem& problem) {
  constexpr std::size_t kStretches = 50;
  constexpr std::size_t kFewestRows = 10;
  std::vector<double> distances =
      select(select(fit.rows.distance, problem.drawn.source), placed.order);
  std::vector<double> reordered = distances;
  const double limit = std::max(kOffEveryPass * quantile(reordered, 0.5), grain(fit.curve) / 2);
  const auto stretch_of = [&](std::size_t i) {
    return cell(placed.positions[placed.order[i]] / fit.curve.length() * kStretches, kStretches);
  };
  std::vector<std::size_t> rows;
  for (std::size_t first = 0, end = 0; first < distances.size(); first = end) {
    while (end < distances.size() && stretch_of(end) == stretch_of(first)) ++end;
    if (end - first < kFewestRows ||
        quantile(std::span(distances).subspan(first, end - first), 0.1) <= limit)
      continue;
    for (std::size_t i = first; i < end; ++i) rows.push_back(problem.drawn.source[placed.order[i]]);
  }
  if (rows.empty()) return std::nullopt;
  const double from = fit.rows.position[rows.front()];
  const double to = fit.rows.position[rows.back()];
  std::ranges::sort(rows);
  Finding finding{"branching",
                  "The passes part between positions " + brief(from) + " and " + brief(to) +
                      ", and the curve there lies on none of them.",
                  "Fit the passes that take each way by themselves.",
                  {{"from", from}, {"to", to}},
                  std::move(rows)};
  finding.doubt = true;
  return finding;
}

double stability_of(const TimedFit& timed, const Problem& problem) {
  const Aligner aligner(timed.fit.curve, timed.excerpt);
  const auto agreement = [&](std::size_t k) {
    return aligner(timed.model.curve(timed.model.resampled(problem, k), problem.frame)).second;
  };
  return std::min(1.0, sum(problem.workers.map(kReplicates, agreement)) / kReplicates);
}

/// Only a smoothness that was given, or the limit on the basis, can make it cut what the times
/// show.
std::optional<Finding> underfit(const TimedFit& timed, const Problem& problem) {
  const Held& held = timed.model.held;
  const double share = timed.fit.curve.length() / held.length;
  if (!problem.smoothness || share > 1 / kOtherLength) return std::nullopt;
  Finding finding{"underfit",
                  "The curve cuts off bends, and has only " + brief(std::round(100 * share)) +
                      "% of the length of the way that the times trace.",
                  "Let the smoothness be chosen from the data.",
                  {{"share_of_length", share}}};
  finding.doubt = true;
  return finding;
}

std::optional<Finding> unsteady(double stability) {
  if (stability >= kStable) return std::nullopt;
  Finding finding{"start_sensitive",
                  "Other curves suit the times about as well, and order the rows differently.",
                  "Give more rows a time, or rely only on those that the bootstrap gives narrow "
                  "intervals.",
                  {{"stability", stability}}};
  finding.doubt = true;
  return finding;
}

}  // namespace

double timed_score(const Regression& line, const Held& held) {
  const double d = real(held.points.cols());
  const double error = prediction_error(line, std::max(held.rows, 2 * line.df));
  return d / 2 * (1 + std::log(2 * std::numbers::pi * error / (d * sum(held.weights))));
}

void judge_in_time(TimedFit& timed, const Problem& problem, const Passes& passes) {
  Fit& fit = timed.fit;
  const Curve placed_on = fit.curve;
  const Path& path = placed_on.geometry().index.path();
  require(path.closed() || problem.roots.rows() == 0 ||
              sum(select(fit.rows.position, problem.options.root)) <=
                  0.75 * path.length() * real(problem.options.root.size()),
          "root", "and time ask for opposite directions. Leave one of them out.");
  const Placement placed = of_drawn_rows(fit, problem);
  const Tube tube = measure_tube(path, placed);
  CurveData data = fit.curve.data();
  data.cutoff = tube.cutoff;
  fit.curve = fit.candidates[0].curve = Curve(std::move(data));
  flag_outliers(fit.curve, fit.rows, problem.workers);

  double squares = 0;
  for (std::size_t i = 0; i < fit.rows.distance.size(); ++i) {
    const double weight = problem.options.weights.empty() ? 1 : problem.options.weights[i];
    if (!std::isnan(fit.rows.distance[i])) squares += weight * square(fit.rows.distance[i]);
  }
  fit.variance_explained = 1 - squares / total_squares(problem);
  fit.warnings.clear();
  if (auto warning = unmet_df(problem.options, fit.df)) fit.warnings.push_back(std::move(*warning));

  const double stability = stability_of(timed, problem);
  std::optional<Finding> conflict = backward_passes(fit, passes);
  if (auto held = held_away(fit, timed.excerpt);
      held && (!conflict || held->doubt > conflict->doubt))
    conflict = std::move(held);
  const std::optional<Finding> cut = underfit(timed, problem);
  const auto parted =
      passes.size() > 1 && !cut && !conflict ? parted_passes(fit, placed, problem) : std::nullopt;
  for (const auto& finding : {conflict, cut, parted, unsteady(stability)}) {
    if (finding && std::ranges::count(fit.findings, finding->kind, &Finding::kind) == 0)
      fit.findings.push_back(*finding);
  }
  // The times have settled where a loop is cut, which way a gap is crossed, and which end is first.
  for (Finding& finding : plain_findings(problem, path, placed, tube, fit.stop)) {
    if (finding.kind != "loop" && finding.kind != "root_inside" &&
        !(finding.kind == "gap" && finding.doubt && !path.closed()))
      fit.findings.push_back(std::move(finding));
  }
  fit.verdict = verdict_of(
      fit.findings, stability,
      "The times set the route, so their agreement with the positions is no evidence for it.");
}

}  // namespace midline
