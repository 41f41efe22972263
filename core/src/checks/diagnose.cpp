#include "midline/diagnose.hpp"

#include "checks/checks.hpp"
#include "checks/plain_findings.hpp"

namespace midline {

Diagnosis diagnose(MatrixView points, const Fitted& fitted, const FitOptions& options,
                   const std::function<void()>& poll) {
  const Subject subject(points, fitted, options, poll, kSearchRows);
  const Problem& problem = subject.problem;
  Progress silent({}, problem.frame);
  const Search free = search(draw_sample(problem), problem, silent, problem.closed);

  Diagnosis diagnosis{{}, {}, {}, subject.sample.size()};
  const auto add = [&](std::optional<Finding> finding) {
    if (finding) diagnosis.findings.push_back(std::move(*finding));
  };

  // A tree finds arms in any shapeless cloud.
  const std::optional<Finding> shapeless = no_curve(free);
  add(shapeless ? shapeless : branching(subject, free.sample));
  check_refits(subject, free, fitted, !options.starts.empty() || (!options.df && !options.penalty),
               diagnosis);
  add(single_point_bend(subject));
  add(tied_projections(subject));

  const Placement placed = place_rows(problem.drawn.points, subject.index, problem.workers);
  for (Finding& finding : plain_findings(problem, subject.path(), placed,
                                         measure_tube(subject.path(), placed), fitted.stop))
    add(std::move(finding));
  add_outliers(diagnosis.findings, fitted.curve,
               fitted.curve.project(points, {options.missing, options.threads, poll}),
               options.weights);
  return diagnosis;
}

}  // namespace midline
