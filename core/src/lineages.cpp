#include "midline/lineages.hpp"

#include <algorithm>
#include <utility>

#include "checks/fit_result.hpp"
#include "checks/judgement.hpp"
#include "checks/plain_findings.hpp"
#include "checks/tree_findings.hpp"
#include "checks/verdict.hpp"
#include "mapped.hpp"
#include "search/clusters/arrangement.hpp"
#include "search/clusters/request.hpp"
#include "search/clusters/times.hpp"
#include "search/fit_tree.hpp"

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

FittedTree single_curve(Problem problem, const Observer& observer) {
  const Fit fit = fit_curve(problem, observer);
  return {{fit.curve}, {fit.df}, 0, fit.stop};
}

std::string if_sound(const LineageOptions& options) {
  if (!options.time.empty())
    return "The times shaped the tree, so their agreement with the positions is no evidence for "
           "it.";
  return options.resamples > 0 ? "The plausible trees have much the same lineages."
                               : "No check found a doubt, but the tree was not resampled.";
}

/// `points` are on the map, if there is a chart.
Lineages grow(MatrixView points, const LineageOptions& options, const std::optional<Chart>& chart,
              const std::function<void()>& poll) {
  const FitOptions common = mapped_options(as_for_a_curve(options), chart, points.cols());
  const Observer observer{{}, poll};
  const LocalSource source(points, common, poll);
  const Problem problem = prepare(source, common, observer);

  Clusters clusters = gather_clusters(problem, source.local(), options);
  const Arrangement arrangement = arrange(clusters, options, problem.workers);
  const Stability stability = stability_of(arrangement, clusters, options);
  FittedTree fitted =
      clusters.groups.size() == 1
          ? single_curve(problem, observer)
          : fit_trees(problem, clusters.groups, arrangement.tree.routes(), clusters.space);

  Lineages result{
      .tree = Tree({paths_of(arrangement.tree, clusters), std::move(fitted.curves),
                    arrangement.edges(clusters), fitted.blur, arrangement.islands(clusters)}),
      .rivals = arrangement.rivals(clusters),
      .plausible = stability.plausible,
      .df = std::move(fitted.df),
      .converged = fitted.converged()};
  result.rows = result.tree.project(points, {options.missing, options.threads, poll});

  result.findings =
      tree_findings(result, clusters, arrangement, stability, fitted.misplaced, options);
  for (const Finding& finding : result.findings)
    result.warnings.push_back(finding.message + " " + finding.advice);
  if (auto warning = unmet_df(common, std::ranges::max(result.df)))
    result.warnings.push_back(std::move(*warning));
  for (Finding& finding : plain_findings(problem, result.tree, result.rows, fitted.stop))
    result.findings.push_back(std::move(finding));
  if (std::optional<Finding> cloud = shapeless(problem)) {
    if (!options.clusters.empty())
      cloud->advice =
          "The order rests on the labels alone. Do not use it if they came from these columns.";
    result.findings.push_back(std::move(*cloud));
  }
  result.verdict = verdict_of(result.findings, stability.mean, if_sound(options));

  result.clusters = std::move(clusters.relabelled);
  result.labels = std::move(clusters.labels);
  result.sources = std::move(clusters.sources);
  result.centres = std::move(clusters.centres);
  return result;
}

}  // namespace

Lineages lineages(MatrixView points, const LineageOptions& options,
                  const std::function<void()>& poll) {
  check_options(options, points.rows());
  const Rows rows{points, options.weights, options.missing};
  LineageOptions rooted = options;
  if (!options.time.empty()) {
    check_rows(rows);
    std::vector<std::size_t> earliest = earliest_rows(options, points.rows());
    if (!options.root_label && options.root_rows.empty()) rooted.root_rows = std::move(earliest);
  }
  const Mapped mapped(rows, chart_for(rows, options.lonlat), options.threads, poll);
  Lineages result = grow(mapped.points, rooted, mapped.chart, poll);
  if (!mapped.chart) return result;
  result.tree = with_chart(result.tree, mapped.chart);
  result.rows = result.tree.project(points, {options.missing, options.threads, poll});
  const Globe globe(*mapped.chart, points.cols());
  for (std::size_t k = 0; k < result.centres.rows(); ++k)
    globe.space_to_degrees(globe.map_to_space(result.centres[k]), result.centres[k]);
  return result;
}

}  // namespace midline
