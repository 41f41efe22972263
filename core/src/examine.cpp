// The ways in to the checks. They take the rows and curves to the map and back, where there is one.

#include "checks/checks.hpp"

#include <cmath>
#include <string>
#include <utility>

#include "checks/plain_findings.hpp"
#include "checks/resampling.hpp"
#include "checks/tree_subject.hpp"
#include "checks/verdict.hpp"
#include "mapped.hpp"
#include "solve/objective.hpp"
#include "support/require.hpp"
#include "support/text.hpp"
#include "timed/model.hpp"
#include "timed/timed_checks.hpp"

namespace midline {
namespace {

template <typename Options>
Mapped mapped_for(const Curve& curve, MatrixView points, const Options& options,
                  const std::function<void()>& poll) {
  check_columns(curve, points);
  return {{points, {}, options.missing}, curve.data().chart, options.threads, poll};
}

Fitted on_map(Fitted fitted) {
  fitted.curve = with_chart(fitted.curve, {});
  return fitted;
}

Lineages on_map(Lineages found) {
  found.tree = with_chart(found.tree, {});
  return found;
}

}  // namespace

Criterion criterion(MatrixView points, const Curve& curve, double penalty,
                    std::span<const double> weights, const ProjectOptions& options) {
  const Mapped mapped = mapped_for(curve, points, options, options.poll);
  const Rows rows{mapped.points, weights, options.missing};
  check_rows(rows);
  require(penalty >= 0, "penalty", "must be 0 or more, not " + brief(penalty) + ".");
  const Curve flat = with_chart(curve, {});
  const Curve::Geometry& geometry = flat.geometry();
  const LossScale squared{geometry.index, Tube::boundless()};
  const double residual =
      LocalObjective(rows, &geometry.frame, squared, {options.threads, options.poll})
          .sums(geometry.index)
          .squares;
  const double roughness = flat.roughness();
  return {residual, roughness, residual + roughness_cost(penalty, roughness)};
}

Diagnosis diagnose(MatrixView points, const Fitted& fitted, const FitOptions& options,
                   const std::function<void()>& poll) {
  const Mapped mapped = mapped_for(fitted.curve, points, options, poll);
  const FitOptions flat = mapped_options(options, mapped.chart, points.cols());
  Diagnosis diagnosis = options.time.empty()
                            ? diagnose_untimed(mapped.points, on_map(fitted), flat, poll)
                            : diagnose_in_time(mapped.points, on_map(fitted).curve, flat, poll);
  for (auto* refits : {&diagnosis.starts, &diagnosis.smoothing}) {
    for (Refit& refit : *refits) refit.curve = with_chart(refit.curve, mapped.chart);
  }
  add_outliers(diagnosis.findings, fitted.curve,
               fitted.curve.project(points, placing(options, poll)), options.weights);
  diagnosis.verdict = revised(diagnosis.verdict, diagnosis.findings);
  return diagnosis;
}

Bootstrap bootstrap(MatrixView points, const Fitted& fitted, const FitOptions& options,
                    std::size_t replicates, const std::function<void()>& poll) {
  const Mapped mapped = mapped_for(fitted.curve, points, options, poll);
  const FitOptions flat = mapped_options(options, mapped.chart, points.cols());
  Bootstrap result =
      options.time.empty()
          ? bootstrap_untimed(mapped.points, on_map(fitted), flat, replicates, poll)
          : bootstrap_in_time(mapped.points, on_map(fitted).curve, flat, replicates, poll);
  result.curve = fitted.curve;
  result.centre.curve = with_chart(result.centre.curve, mapped.chart);
  for (Replicate& each : result.replicates) each.curve = with_chart(each.curve, mapped.chart);
  return result;
}

Matrix interval(const Bootstrap& bootstrap, MatrixView points, double level,
                const ProjectOptions& options) {
  const std::size_t count = bootstrap.replicates.size();
  const Curve& curve = bootstrap.curve;
  check_level(level, count);
  const std::vector<Stretch> stretches =
      allowed_stretches(curve, {curve, points, options}, options);
  const auto moves_of = [&](MatrixView block, std::size_t first) {
    const auto own = stretches.empty() ? std::span(stretches)
                                       : std::span(stretches).subspan(first, block.rows());
    const std::vector<double> centre = positions_within(bootstrap.centre, block, own);
    Moves moves{project_within(curve, {curve, block, {Missing::kPartial, 1, {}}}, own).position,
                Matrix(block.rows(), count)};
    for (std::size_t k = 0; k < count; ++k) {
      const std::vector<double> move =
          difference(positions_within(bootstrap.replicates[k], block, own), centre);
      for (std::size_t i = 0; i < move.size(); ++i)
        moves.by_replicate[i][k] =
            curve.closed() ? std::remainder(move[i], curve.length()) : move[i];
    }
    return moves;
  };
  return intervals(points, level, count,
                   curve.closed() ? std::nullopt : std::optional(curve.length()), options,
                   moves_of);
}

TreeDiagnosis diagnose(MatrixView points, const Lineages& found, const LineageOptions& options,
                       const std::function<void()>& poll) {
  const Mapped mapped = mapped_for(found.tree.data().curves[0], points, options, poll);
  if (!mapped.chart) return diagnose_tree(points, found, options, poll);
  TreeDiagnosis diagnosis = diagnose_tree(mapped.points, on_map(found), options, poll);
  for (TreeRefit& refit : diagnosis.trees) refit.tree = with_chart(refit.tree, mapped.chart);
  return diagnosis;
}

TreeBootstrap bootstrap(MatrixView points, const Lineages& found, const LineageOptions& options,
                        std::size_t replicates, const std::function<void()>& poll) {
  const Mapped mapped = mapped_for(found.tree.data().curves[0], points, options, poll);
  if (!mapped.chart) return bootstrap_tree(points, found, options, replicates, poll);
  TreeBootstrap result = bootstrap_tree(mapped.points, on_map(found), options, replicates, poll);
  result.tree = found.tree;
  result.centre.tree = with_chart(result.centre.tree, mapped.chart);
  for (TreeReplicate& each : result.replicates) each.tree = with_chart(each.tree, mapped.chart);
  return result;
}

}  // namespace midline
