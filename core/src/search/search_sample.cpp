#include "search/search_sample.hpp"

#include <cmath>
#include <utility>

#include "search/replicates.hpp"
#include "support/require.hpp"

namespace midline {
namespace {

std::vector<double> reduced_pin(const Components& space, const std::vector<double>& pin) {
  if (pin.empty()) return {};
  const Matrix reduced = space.reduce(Matrix(pin.size(), pin));
  return {reduced[0].begin(), reduced[0].end()};
}

Sample in_components(Sample sample, const Components& space) {
  sample.points = space.reduce(sample.points);
  return sample;
}

/// Where most rows are repeated, their values were rounded to about the distance between
/// neighbours.
double rounding_noise(const Sample& sample, const Graph& neighbours) {
  const std::vector<double> weights = tempered(sample.weights);
  std::vector<double> steps;
  double repeated = 0;
  for (std::size_t i = 0; i < neighbours.size(); ++i) {
    if (sample.copies[i] == 1) continue;
    repeated += weights[i];
    steps.push_back(neighbours[i][0].length);
  }
  return 2 * repeated > sum(weights) ? quantile(steps, 0.5) / std::sqrt(12.0) : 0;
}

}  // namespace

SearchSample::SearchSample(const Problem& problem, Sample rows, Components components,
                           std::size_t links)
    : space(std::move(components)),
      reduced(in_components(std::move(rows), space)),
      neighbours(nearest_neighbours(reduced.points, links, problem.workers)),
      likelihood(reduced, rounding_noise(reduced, neighbours)),
      pins(reduce(problem.pins)),
      loss(problem.options.loss),
      recording(problem.observed),
      radius(bounding_radius(reduced.points, pins)) {}

Shape SearchSample::reduce(const Shape& shape) const {
  return Shape(shape.spline.with(space.reduce(shape.spline.coefficients)));
}

Shape SearchSample::lift(const Shape& shape) const {
  return Shape(shape.spline.with(space.lift(shape.spline.coefficients)));
}

Pins SearchSample::reduce(const Pins& given) const {
  return {reduced_pin(space, given.start), reduced_pin(space, given.end)};
}

Sample first_rows(const Problem& problem, std::size_t count) {
  const Sample& all = problem.complete();
  if (count >= problem.drawn.size()) return all;
  Sample first = take_sample(problem.survey, count, problem.frame);
  if (!problem.without_gaps) return first;
  if (all.size() < problem.drawn.size()) return completed(std::move(first));
  // Both are in the order of distance from the middle, and the gaps need be filled only once.
  std::size_t at = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    while (all.source[at] != first.source[i]) ++at;
    assign(first.points[i], all.points[at]);
  }
  return first;
}

SearchSample draw_sample(const Problem& problem) {
  Sample sample = first_rows(problem, kSearchRows);
  Components space = search_space(sample, problem.workers);
  require(problem.closed != true || space.axes.rows() >= 2,
          "the rows lie on a straight line, so no loop runs through them. Fit an open curve.");
  SearchSample plain(problem, std::move(sample), std::move(space), kNeighbours);
  std::optional<Sample> clumps = merged_replicates(plain.reduced, plain.neighbours);
  if (!clumps) return plain;
  clumps->points = plain.space.lift(clumps->points);
  SearchSample merged(problem, std::move(*clumps), std::move(plain.space), kNeighbours);
  merged.merged = true;
  return merged;
}

}  // namespace midline
