#include <utility>

#include "checks/tree_subject.hpp"
#include "geometry/comparison.hpp"
#include "midline/tree_checks.hpp"

namespace midline {

TreeDiagnosis diagnose_tree(MatrixView points, const Lineages& found, const LineageOptions& options,
                            const std::function<void()>& poll) {
  const TreeSubject subject(points, found, options, poll);
  const Order own(subject.positions, false);
  const auto refit = [&](std::size_t k) -> TreeRefit {
    const PlausibleTree& plausible = subject.plausible[k];
    if (k == 0) return {found.tree, plausible.share, 1, 1};
    Tree tree = refitted(subject.starts[k], subject.groups);
    const double order = own.agreement(Order(subject.positions_on(tree), false));
    return {std::move(tree), plausible.share, plausible.agreement, order};
  };
  std::size_t rows = 0;
  for (const Group& group : subject.groups) rows += group.size();
  return {found.verdict, found.findings, subject.workers.map(subject.starts.size(), refit), rows};
}

}  // namespace midline
