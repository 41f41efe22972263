#pragma once

#include <vector>

#include "search/smoothness_choice.hpp"
#include "solve/descent.hpp"

namespace midline {

struct Outcome {
  /// The winner comes first, with the curve that the descent ended on.
  std::vector<Finalist> finalists;
  /// The criterion that was descended.
  LossScale scale;
  double penalty;
  Descent descent;
};

/// Freezes the criterion, and lowers it on all the rows. Under a given penalty every finalist first
/// descends on a sample, and the lowest total wins.
Outcome descend_on_all_rows(std::vector<Finalist> finalists, const Problem& problem,
                            Progress& progress);

/// The rules of a descent on rows like these.
DescentRules descent_rules(double penalty, const Problem& problem, const Matrix& points);

}  // namespace midline
