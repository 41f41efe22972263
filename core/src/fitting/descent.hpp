#pragma once

#include <functional>
#include <vector>

#include "fitting/objective.hpp"
#include "fitting/update.hpp"
#include "midline/fit.hpp"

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

}  // namespace midline
