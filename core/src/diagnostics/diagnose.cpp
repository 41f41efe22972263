#include "midline/diagnose.hpp"

#include "diagnostics/checks.hpp"
#include "diagnostics/plain_findings.hpp"

namespace midline {

Diagnosis diagnose(MatrixView points, const Fitted& fitted, const FitOptions& options,
                   const std::function<void()>& poll) {
  const Subject subject(points, fitted, options, poll, kSearchRows);
  const Problem& problem = subject.problem;
  const Field field = search_field(problem, false);
  Problem free = problem;
  free.smoothness.reset();
  Narrator silent({}, problem.frame);
  const Trial best = race(free, field, silent).front();

  Diagnosis diagnosis{{}, {}, {}, subject.sample.size()};
  const auto add = [&](std::optional<Finding> finding) {
    if (finding) diagnosis.findings.push_back(std::move(*finding));
  };

  // A tree finds arms in any shapeless cloud.
  const std::optional<Finding> shapeless = no_curve(field, best);
  add(shapeless ? shapeless : branching(subject, field));
  check_refits(subject, field, best, fitted,
               !options.starts.empty() || (!options.df && !options.penalty), diagnosis);
  add(single_point_bend(subject));
  add(tied_projections(subject));

  const Placement placed = place_rows(problem.pool.points, subject.index, problem.workers);
  for (Finding& finding : plain_findings(problem, subject.path(), placed,
                                         measure_tube(subject.path(), placed), fitted.stop))
    add(std::move(finding));
  add_outliers(diagnosis.findings, fitted.curve,
               fitted.curve.project(points, {options.missing, options.threads, poll}),
               options.weights);
  return diagnosis;
}

}  // namespace midline
