#include "search/detail.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "search/thickness.hpp"

namespace midline {
namespace {

/// With fewer rows to each degree of freedom, a chance gap may have led the route astray.
constexpr double kFewestRowsPerDf = 20;
/// Rows this wide about a route, beside its length, may be a filament that fills their cloud.
constexpr double kThick = 0.05;
/// Among rows whose neighbours are this nearly in line, short paths through them do not stray.
constexpr double kPlainlyInLine = 3.2;
constexpr double kWorthAnotherRound = 0.03;
/// The search draws at most this many values, and this many rows.
constexpr std::size_t kMostValues = 4'000'000;
constexpr std::size_t kMostRows = 600'000;

/// neighbour_growth as samples of a half, a quarter and so on of these rows would have it, from a
/// few rows' distances to all the others. The first is for all of them.
std::vector<double> growth_by_halves(const Matrix& points, std::size_t halvings,
                                     const Workers& workers) {
  constexpr std::size_t kProbes = 48;
  const PointSet all(points);
  constexpr std::size_t kTasks = 4;
  Matrix ratios(halvings + 1, kProbes);
  workers.run(kTasks, [&](std::size_t task) {
    PointSet set = all;
    std::vector<double> squared;
    for (std::size_t probe = task; probe < kProbes; probe += kTasks) {
      set.measure(points[(2 * probe + 1) * points.rows() / (2 * kProbes)]);
      squared.assign(set.squared_distances().begin(), set.squared_distances().end());
      std::vector<double> radii(halvings + 3);
      auto end = squared.end();
      for (std::size_t level = radii.size(); level-- > 0;) {
        const auto nth = squared.begin() + static_cast<std::ptrdiff_t>((kNeighbours / 4) << level);
        std::nth_element(squared.begin(), nth, std::exchange(end, nth));
        radii[level] = std::sqrt(*nth);
      }
      for (std::size_t level = 0; level <= halvings; ++level)
        ratios[level][probe] = radii[level] > 0 ? radii[level + 2] / radii[level] : 1;
    }
  });
  std::vector<double> growth;
  for (std::size_t level = 0; level <= halvings; ++level)
    growth.push_back(quantile(ratios[level], 0.5));
  return growth;
}

/// Twice the fewest rows among which neighbours lie in line, as the longest gap that chance leaves
/// is wider than a neighbourhood. They are more than the sample has.
std::optional<std::size_t> rows_to_resolve(const SearchSample& sample, Problem& problem,
                                           double least_growth) {
  while (true) {
    const std::size_t drawn = problem.drawn.size();
    double finest = neighbour_growth(sample.neighbours);
    if (drawn > sample.size()) {
      const auto halvings =
          static_cast<std::size_t>(std::max(0.0, std::log2(real(drawn) / real(2 * sample.size()))));
      const std::vector<double> growth = growth_by_halves(
          sample.space.reduce(problem.complete().points), halvings, problem.workers);
      for (std::size_t level = growth.size(); level-- > 0;) {
        if (growth[level] > kPlainlyInLine)
          return drawn >> (level - std::min<std::size_t>(level, 1));
      }
      const std::size_t best = index_of_max(growth);
      if (growth[best] > least_growth && (best > 0 || problem.survey.drew_every_row()))
        return drawn >> best;
      finest = growth[0];
    }
    // Rows that fill more than a sheet would need far more than any draw to show a line.
    if (problem.survey.drew_every_row() || finest < kSheet || 4 * drawn > kMostRows ||
        4 * problem.drawn.points.values().size() > kMostValues)
      return std::nullopt;
    draw_more(problem, 4);
  }
}

bool has_more_rows(const SearchSample& sample, const Problem& problem) {
  return problem.tries("clusters") && !sample.merged &&
         (sample.size() < problem.drawn.size() || !problem.survey.drew_every_row());
}

bool leaves_structure(const Search& found, const Problem& problem) {
  const Route& route = found.route();
  const SearchSample& sample = found.sample;
  // Rows too sparse to show a bend to the route are dense enough among four times as many.
  const bool all = 4 * sample.size() >= problem.drawn.size();
  const Sample some = all ? Sample() : first_rows(problem, 4 * sample.size());
  const Sample& more = all ? problem.complete() : some;
  const Matrix points = sample.space.reduce(more.points);
  const Estimate seen(route.estimate.shape, route.estimate.smoothness,
                      {points, more.weights, sample.loss, sample.pins, problem.workers});
  return serial_correlation(seen) > kStructured && seen.width() > sample.likelihood.noise_floor();
}

Shape opened(const Shape& shape) {
  if (!shape.spline.closed) return shape;
  return respaced(Path::from_bezier(shape.path().bezier(), 3, false), shape.spline.spans());
}

}  // namespace

Search follow_detail(Search found, Problem& problem, Progress& progress) {
  while (has_more_rows(found.sample, problem)) {
    const Route& last = found.route();
    const bool structured = leaves_structure(found, problem);
    const bool doubtful = found.decisive ? kFewestRowsPerDf * last.df > real(found.sample.size())
                                         : last.estimate.width() > kThick * last.length();
    if (!structured && !doubtful) break;
    // Where the residuals already show a filament, its noise may blur the neighbours' line.
    const std::optional<std::size_t> rows =
        rows_to_resolve(found.sample, problem, structured ? 2 : kInLine);
    if (!rows) break;
    SearchSample sample(problem, first_rows(problem, *rows), found.sample.space, kNeighbours);
    sample.suffix = "-on-" + std::to_string(sample.size());
    const Setting setting = sample.setting(problem.workers);
    // Whether it is a loop is decided afresh, since a coarse route may have closed by mistake.
    const Shape& coarse = last.estimate.shape;
    const Estimate carried(problem.closed ? coarse : opened(coarse), last.estimate.smoothness,
                           setting);
    Route known = judged(last.name, stepped(carried, setting), sample);
    const double before = known.score;
    Search finer = search(std::move(sample), problem, progress, problem.closed, {std::move(known)});
    if (!finer.decisive) break;
    found = std::move(finer);
    if (found.route().score > before - kWorthAnotherRound) break;
  }
  return found;
}

}  // namespace midline
