#include "midline/fit.hpp"

#include <utility>

#include "checks/fit_result.hpp"
#include "checks/plain_findings.hpp"
#include "checks/verdict.hpp"
#include "chunked/source.hpp"
#include "mapped.hpp"
#include "midline/chunked.hpp"
#include "support/require.hpp"
#include "timed/timed_fit.hpp"

namespace midline {
namespace {

void put_on_globe(Fit& fit, const std::optional<Chart>& chart) {
  fit.curve = with_chart(fit.curve, chart);
  for (Candidate& each : fit.candidates) each.curve = with_chart(each.curve, chart);
}

}  // namespace

Fit fit(MatrixView points, const FitOptions& options, const Observer& observer) {
  const Rows rows{points, options.weights, options.missing};
  const Mapped mapped(rows, chart_for(rows, options.lonlat), options.threads, observer.poll);
  const FitOptions flat = mapped_options(options, mapped.chart, points.cols());
  const Observer watcher = mapped_observer(observer, mapped.chart);
  check_times(options.time, options.passes, points.rows());
  LastProjection last;
  const LocalSource source(mapped.points, flat, observer.poll, mapped.chart ? nullptr : &last);
  Problem problem = prepare(source, flat, watcher);
  const bool timed = !options.time.empty();
  Fit result =
      timed ? fit_in_time(problem, source.local(), watcher).fit : fit_curve(problem, watcher);
  put_on_globe(result, mapped.chart);
  if (!timed || mapped.chart)
    result.rows = std::move(last).on(result.curve, points, placing(options, observer.poll));
  add_outliers(result.findings, result.curve, result.rows, options.weights);
  result.verdict = revised(result.verdict, result.findings);
  return result;
}

Fit fit(const ChunkedRows& rows, const FitOptions& options, const Observer& observer) {
  require(options.weights.empty(),
          "the weights of chunked rows go with each chunk, not with the options.");
  require(options.time.empty() && options.passes.empty(), "time",
          "needs the rows in memory, and not in chunks.");
  std::optional<Chart> chart;
  if (options.lonlat) {
    chart = choose_chart(chunked_source(rows, options.missing)->select(rows_for_chart(rows.rows)),
                         *options.lonlat);
  }
  const FitOptions flat = mapped_options(options, chart, rows.cols);
  const Observer watcher = mapped_observer(observer, chart);
  const std::unique_ptr<Source> source = chunked_source(rows, options.missing, chart);
  Problem problem = prepare(*source, flat, watcher);
  Fit result = fit_curve(problem, watcher);
  const Projection drawn =
      result.curve.project(problem.survey.points, placing(options, observer.poll));
  add_outliers(result.findings, result.curve, drawn, {}, true);
  result.verdict = revised(result.verdict, result.findings);
  put_on_globe(result, chart);
  return result;
}

}  // namespace midline
