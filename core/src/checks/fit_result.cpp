#include "checks/fit_result.hpp"

#include <cmath>
#include <utility>

#include "checks/judgement.hpp"
#include "checks/plain_findings.hpp"
#include "search/detail.hpp"
#include "search/final_descent.hpp"
#include "search/orientation.hpp"
#include "support/require.hpp"

namespace midline {
namespace {

std::vector<Candidate> list_candidates(const Outcome& outcome, const Problem& problem) {
  const bool all = problem.drawn.size() <= kSearchRows;
  const Sample some = all ? Sample() : take_sample(problem.survey, kSearchRows, problem.frame);
  LocalObjective shared((all ? problem.drawn : some).rows(), nullptr, outcome.scale,
                        problem.workers);
  shared.sums(outcome.scale.reference);
  return problem.workers.map(outcome.finalists.size(), [&](std::size_t k) {
    const Finalist& each = outcome.finalists[k];
    LocalObjective objective = shared.alone();
    return Candidate{each.name,  finished_curve(each.shape.path(), problem, each.name),
                     each.df,    Evaluated(each.shape, objective, outcome.penalty).criterion,
                     each.score, each.converged,
                     !each.tuned};
  });
}

std::vector<std::string> warnings(const Finalist& best, const Path& path,
                                  const std::vector<Finding>& findings, const Problem& problem) {
  const bool pinned = !problem.pins.start.empty() || !problem.pins.end.empty();
  require(path.closed() || problem.roots.rows() == 0 || !pinned ||
              root_share(path, problem.roots) <= 0.5,
          "root", "and the pins ask for opposite directions. Leave it out, or swap the pins.");
  std::vector<std::string> found;
  for (const Finding& finding : findings) {
    if (finding.kind == "root_inside") found.push_back(finding.message + " " + finding.advice);
  }
  if (auto warning = unmet_df(problem.options, best.df, best.smoothness.value > problem.options.df))
    found.push_back(std::move(*warning));
  return found;
}

/// The outcome as users get it: facing the promised way, with its cutoffs, its warnings and the
/// findings that the drawn rows show.
Fit assess(const Outcome& outcome, const Search& free, const Problem& problem) {
  std::vector<Candidate> candidates = list_candidates(outcome, problem);
  const Curve plain = candidates.front().curve;
  const Path& path = plain.geometry().index.path();
  const Placement placed =
      place_rows(problem.drawn.points, plain.geometry().index, problem.workers);
  const Tube tube = measure_tube(path, placed);
  CurveData data = plain.data();
  data.cutoff = tube.cutoff;
  const Curve curve = candidates.front().curve = Curve(std::move(data));

  const Finalist& best = outcome.finalists.front();
  const Descent& descent = outcome.descent;
  auto [findings, verdict] =
      judge({path, outcome.penalty, descent.stop, placed, tube}, free, problem);
  if (auto ties = many_ties(problem.drawn, path, placed)) findings.push_back(std::move(*ties));
  std::vector<std::string> said = warnings(best, path, findings, problem);
  return {.curve = curve,
          .df = best.df,
          .penalty = outcome.penalty,
          .loss = problem.options.loss,
          .criterion = descent.last.criterion,
          .trace = descent.trace,
          .stop = descent.stop,
          .variance_explained = 1 - descent.last.sums.squares / total_squares(problem),
          .start = best.name,
          .candidates = std::move(candidates),
          .warnings = std::move(said),
          .findings = std::move(findings),
          .verdict = std::move(verdict)};
}

}  // namespace

double total_squares(const Problem& problem) {
  double total = 0;
  for (std::size_t j = 0; j < problem.frame.scale.size(); ++j)
    total += problem.survey.columns[j].squares / square(problem.frame.scale[j]);
  return total;
}

Fit fit_curve(Problem& problem, const Observer& observer) {
  Progress progress(observer, problem.frame);
  SearchSample sample = draw_sample(problem);
  // Starts, the candidates that they grow into, and the choice of a route among those.
  Search first = search(std::move(sample), problem, progress, problem.closed);
  const Search found = follow_detail(std::move(first), problem, progress);
  std::vector<Finalist> finalists = choose_smoothness(found, problem, progress);
  const Outcome outcome = descend_on_all_rows(std::move(finalists), problem, progress);
  if (problem.options.starts.empty()) return assess(outcome, found, problem);
  Problem unsteered = problem;
  return assess(outcome, free_search(unsteered), problem);
}

}  // namespace midline
