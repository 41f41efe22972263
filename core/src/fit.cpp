#include "midline/fit.hpp"

#include <utility>

#include "checks/fit_result.hpp"
#include "checks/judgement.hpp"
#include "checks/plain_findings.hpp"
#include "checks/verdict.hpp"
#include "chunked/source.hpp"
#include "fit_curve.hpp"
#include "midline/chunked.hpp"
#include "search/detail.hpp"
#include "search/final_descent.hpp"
#include "search/search.hpp"
#include "search/smoothness_choice.hpp"
#include "support/require.hpp"

namespace midline {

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

Fit fit(MatrixView points, const FitOptions& options, const Observer& observer) {
  LastProjection last;
  const LocalSource source(points, options, observer.poll, &last);
  Problem problem = prepare(source, options, observer);
  Fit result = fit_curve(problem, observer);
  result.rows =
      std::move(last).on(result.curve, points, {options.missing, options.threads, observer.poll});
  add_outliers(result.findings, result.curve, result.rows, options.weights);
  result.verdict = revised(result.verdict, result.findings);
  return result;
}

Fit fit(const ChunkedRows& rows, const FitOptions& options, const Observer& observer) {
  require(options.weights.empty(),
          "the weights of chunked rows go with each chunk, not with the options.");
  const std::unique_ptr<Source> source = chunked_source(rows, options.missing);
  Problem problem = prepare(*source, options, observer);
  Fit result = fit_curve(problem, observer);
  const Projection drawn = result.curve.project(problem.survey.points,
                                                {options.missing, options.threads, observer.poll});
  add_outliers(result.findings, result.curve, drawn, {}, true);
  result.verdict = revised(result.verdict, result.findings);
  return result;
}

}  // namespace midline
