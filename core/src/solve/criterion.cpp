#include <string>

#include "midline/error.hpp"
#include "midline/fit.hpp"
#include "model/curve_geometry.hpp"
#include "solve/objective.hpp"
#include "support/text.hpp"

namespace midline {

Criterion criterion(MatrixView points, const Curve& curve, double penalty,
                    std::span<const double> weights, const ProjectOptions& options) {
  const Rows rows{points, weights, options.missing};
  check_columns(curve, points);
  check_rows(rows);
  if (!(penalty >= 0))
    throw InputError(Fault{"option", "penalty", "must be 0 or more, not " + brief(penalty) + "."});
  const Curve::Geometry& geometry = curve.geometry();
  const LossScale squared{geometry.index, Tube::boundless()};
  const double residual =
      LocalObjective(rows, &geometry.frame, squared, {options.threads, options.poll})
          .sums(geometry.index)
          .squares;
  const double roughness = curve.roughness();
  return {residual, roughness, residual + roughness_cost(penalty, roughness)};
}

}  // namespace midline
