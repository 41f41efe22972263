#include "search/tree_descent.hpp"

#include <span>
#include <tuple>
#include <utility>

#include "search/final_descent.hpp"
#include "solve/landmarks.hpp"

namespace midline {
namespace {

/// Rows keep to their windows, and to the cutoffs that they have about one estimate.
class WindowedObjective : public Objective {
 public:
  /// The arguments must outlive the objective.
  WindowedObjective(const Estimate& frozen, const Setting& setting, const LossScale& scale)
      : Objective(scale), cutoffs_(frozen.cutoffs), setting_(setting) {}

  Sums sums(const SegmentIndex& index) override {
    const Path& path = index.path();
    Placement placed = place_rows(setting_.points, index, setting_.workers, setting_.groups);
    Sums total(path);
    total.add(path, end_rule(path), placed.feet, placed.residuals.values(), setting_.weights,
              cutoffs_);
    return total;
  }

 private:
  std::span<const double> cutoffs_;
  const Setting& setting_;
};

}  // namespace

Estimate at_full_reach(const Shape& tree, double penalty, const Setting& setting) {
  const Estimate before(tree, {Smoothness::Form::kPenalty, penalty}, setting);
  const double bandwidth = before.bandwidth(penalty);
  Outline outline = landmarks(before, setting, bandwidth);
  outline.forks = before.path().skeleton()->forks;
  return {Shape(laid(outline, bandwidth, setting.points.rows())), before.smoothness, setting};
}

DescendedTree descend_tree(const Estimate& start, const Setting& setting,
                           const FitOptions& options) {
  const LossScale scale = frozen_scale(start, setting.loss);
  WindowedObjective objective(start, setting, scale);
  DescentRules rules{start.penalty(), setting.pins, setting.radius, options.max_iter, options.tol};
  Shape shape = start.shape;
  if (start.smoothness.form == Smoothness::Form::kDf)
    std::tie(shape, rules.penalty) = aimed_at(start.smoothness.value, shape, objective, rules);
  return {descend(std::move(shape), objective, rules), rules.penalty};
}

}  // namespace midline
