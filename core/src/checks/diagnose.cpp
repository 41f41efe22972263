#include <algorithm>
#include <utility>

#include "checks/checks.hpp"
#include "checks/judgement.hpp"

namespace midline {

// The verdict is reached as the fit reached it. What the slower checks add are notes.
Diagnosis diagnose_untimed(MatrixView points, const Fitted& fitted, const FitOptions& options,
                           const std::function<void()>& poll) {
  const Subject subject(points, fitted, options, poll, kSearchRows);
  const Problem& problem = subject.problem;
  const Placement placed = place_rows(problem.drawn.points, subject.index, problem.workers);
  Judgement judgement = judge(
      {subject.path(), fitted.penalty, fitted.stop, placed, measure_tube(subject.path(), placed)},
      subject.free, problem);

  Diagnosis diagnosis{
      std::move(judgement.findings), {}, {}, subject.sample.size(), judgement.verdict};
  for (const auto& note : {check_refits(subject, fitted, diagnosis), single_point_bend(subject),
                           tied_projections(subject)}) {
    if (note && std::ranges::count(diagnosis.findings, note->kind, &Finding::kind) == 0)
      diagnosis.findings.push_back(*note);
  }
  return diagnosis;
}

}  // namespace midline
