#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "midline/fit.hpp"
#include "solve/objective.hpp"
#include "solve/update.hpp"

namespace midline {

/// A curve, with its sums and its criterion under some objective and penalty.
struct Evaluated {
  Evaluated(Shape curve, Objective& objective, double penalty);

  [[nodiscard]] double df(double penalty) const;

  Shape shape;
  Sums sums;
  Criterion criterion;
};

struct DescentRules {
  double penalty;
  const Pins& pins;
  /// See bounding_radius.
  double radius;
  int max_iter;
  double tol;
  Update::Kind kind = Update::Kind::kHeld;
  /// The descent stalls if the curve grows longer than this.
  double max_length = kInfinity;
  /// Called with the curve after each iteration.
  std::function<void(const Path&)> on_step{};
};

struct Descent {
  Evaluated last;
  std::vector<double> trace;
  Stop stop;
};

/// Alternates projection and smoothing, taking only steps that do not raise the criterion.
Descent descend(Shape start, Objective& objective, const DescentRules& rules);

/// The search holds tight bends in, since the criterion may have no minimum there. This lets them
/// go, and returns the true minimum nearby if the rows hold them at one. Empty also if none was
/// held.
std::optional<Shape> release_bends(const Shape& shape, Objective& objective,
                                   const DescentRules& rules);

}  // namespace midline
