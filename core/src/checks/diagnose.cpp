#include "midline/diagnose.hpp"

#include <algorithm>
#include <utility>

#include "checks/checks.hpp"
#include "checks/judgement.hpp"
#include "checks/plain_findings.hpp"
#include "checks/verdict.hpp"

namespace midline {

// The verdict is reached as the fit reached it. What the slower checks add are notes.
Diagnosis diagnose(MatrixView points, const Fitted& fitted, const FitOptions& options,
                   const std::function<void()>& poll) {
  const Subject subject(points, fitted, options, poll, kSearchRows);
  const Problem& problem = subject.problem;
  const Placement placed = place_rows(problem.drawn.points, subject.index, problem.workers);
  Judgement judgement = judge(
      {subject.path(), fitted.penalty, fitted.stop, placed, measure_tube(subject.path(), placed)},
      subject.free, problem);

  Diagnosis diagnosis{std::move(judgement.findings), {}, {}, subject.sample.size()};
  add_outliers(diagnosis.findings, fitted.curve,
               fitted.curve.project(points, {options.missing, options.threads, poll}),
               options.weights);
  for (const auto& note : {check_refits(subject, fitted, diagnosis), single_point_bend(subject),
                           tied_projections(subject)}) {
    if (note && std::ranges::count(diagnosis.findings, note->kind, &Finding::kind) == 0)
      diagnosis.findings.push_back(*note);
  }
  diagnosis.verdict = revised(judgement.verdict, diagnosis.findings);
  return diagnosis;
}

}  // namespace midline
