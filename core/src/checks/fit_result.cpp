#include "checks/fit_result.hpp"

#include <cmath>
#include <utility>

#include "checks/plain_findings.hpp"
#include "search/orientation.hpp"
#include "support/require.hpp"

namespace midline {
namespace {

std::vector<Candidate> list_candidates(const Outcome& outcome, const Problem& problem) {
  const Sample sample = take_sample(problem.survey, kSearchRows, problem.frame);
  LocalObjective shared(sample.rows(), nullptr, outcome.scale, problem.workers);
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

double total_squares(const Problem& problem) {
  double total = 0;
  for (std::size_t j = 0; j < problem.frame.scale.size(); ++j)
    total += problem.survey.columns[j].squares / square(problem.frame.scale[j]);
  return total;
}

std::vector<std::string> warnings(const Finalist& best, const Path& path, const Problem& problem) {
  std::vector<std::string> found;
  if (!path.closed() && problem.roots.rows() > 0) {
    const double share = root_share(path, problem.roots);
    const bool pinned = !problem.pins.start.empty() || !problem.pins.end.empty();
    require(!pinned || share <= 0.5,
            "root and the pins ask for opposite directions. Leave out root, or swap the pins.");
    if (!pinned && share > 0.4)
      found.emplace_back(
          "root lies near the middle of the curve, so it hardly settles the direction.");
  }
  if (auto warning = unmet_df(problem.options, best.df, best.smoothness.value > problem.options.df))
    found.push_back(std::move(*warning));
  return found;
}

}  // namespace

Fit assess(const Outcome& outcome, const Problem& problem) {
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
  std::vector<Finding> findings = plain_findings(problem, path, placed, tube, descent.stop);
  if (auto ties = many_ties(problem.drawn, path, placed)) findings.push_back(std::move(*ties));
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
          .warnings = warnings(best, path, problem),
          .findings = std::move(findings)};
}

}  // namespace midline
