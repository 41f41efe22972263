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

/// The df of a curve changes as its rows move, so the penalty that ends at `df` is found by trying
/// the descent. The real one then has a single criterion from its first step to its last. Returns
/// where it is to start, and its penalty.
std::pair<Shape, double> aimed_at(double df, Shape start, Objective& objective, DescentRules rules);

}  // namespace midline
