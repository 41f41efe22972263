#include "midline/lineages.hpp"

#include <algorithm>
#include <utility>

#include "checks/tree_findings.hpp"
#include "fit_curve.hpp"
#include "lineages/curves.hpp"
#include "search/clusters/arrangement.hpp"
#include "search/clusters/request.hpp"

namespace midline {
namespace {

FitOptions as_for_a_curve(const LineageOptions& options) {
  FitOptions common;
  common.weights = options.weights;
  common.closed = false;
  common.df = options.df;
  common.root = options.root_rows;
  common.standardize = options.standardize;
  common.missing = options.missing;
  common.seed = options.seed;
  common.threads = options.threads;
  return common;
}

}  // namespace

Lineages lineages(MatrixView points, const LineageOptions& options,
                  const std::function<void()>& poll) {
  check_options(options, points.rows());
  const FitOptions common = as_for_a_curve(options);
  const Observer observer{{}, poll};
  const LocalSource source(points, common, poll);
  const Problem problem = prepare(source, common, observer);

  Clusters clusters = gather_clusters(problem, source.local(), options);
  const Arrangement arrangement = arrange(clusters, options, problem.workers);
  FittedCurves fitted = fit_curves(clusters.groups, arrangement.tree.routes(), clusters.space, problem.frame, options.df, problem.workers);

  Lineages result{.tree = Tree({arrangement.paths(clusters), std::move(fitted.curves),
                                arrangement.edges(clusters), fitted.blur,
                                arrangement.islands(clusters)}),
                  .rivals = arrangement.rivals(clusters),
                  .df = std::move(fitted.df)};
  result.rows = result.tree.project(points, {options.missing, options.threads, poll});
  result.findings = tree_findings(result, clusters, arrangement, options);
  for (const Finding& finding : result.findings)
    result.warnings.push_back(finding.message + " " + finding.advice);
  result.clusters = std::move(clusters.relabelled);
  result.labels = std::move(clusters.labels);
  result.sources = std::move(clusters.sources);
  result.centres = std::move(clusters.centres);
  return result;
}

}  // namespace midline
