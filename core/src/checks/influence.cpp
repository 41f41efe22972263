#include <algorithm>
#include <cmath>
#include <numeric>

#include "checks/checks.hpp"
#include "geometry/comparison.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

/// The few rows with the most leverage, and those whose removal would move the fit most at their
/// foot. They are taken from the drawn, in which a lone row is far likelier to be than in the
/// sample.
std::vector<std::size_t> suspects(const Sample& rows, const Estimate& estimate,
                                  const Setting& setting) {
  std::vector<double> leverage = estimate.leverages(setting);
  std::vector<double> shift(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows.copies[i] > 1) leverage[i] = 0;
    shift[i] = std::sqrt(estimate.placed.feet[i].squared_distance) * leverage[i] /
               std::max(0.01, 1 - leverage[i]);
  }
  std::vector<std::size_t> found;
  for (std::vector<double>* values : {&leverage, &leverage, &shift, &shift}) {
    const std::size_t most = index_of_max(*values);
    if ((*values)[most] > 0) found.push_back(most);
    leverage[most] = shift[most] = 0;
  }
  return found;
}

}  // namespace

std::optional<Finding> single_point_bend(const Subject& subject) {
  const Problem& problem = subject.problem;
  const Sample& drawn = problem.drawn;
  if (drawn.size() < 4) return std::nullopt;
  constexpr int kSteps = 4;
  const Setting setting = subject.setting(drawn, problem.workers);
  const Estimate own = subject.estimate(setting);
  const std::vector<std::size_t> rows = suspects(drawn, own, setting);
  const Estimate with = stepped(own, setting, kSteps);

  std::vector<double> cutoffs = subject.tube.cutoff;
  const double noticeable = 0.7 * quantile(cutoffs, 0.25);
  Finding finding{"single_point_bend",
                  "",
                  "Check that row. If it is an error, remove it or use the robust loss.",
                  {}};
  double most = 0;
  for (const std::size_t row : rows) {
    std::vector<std::size_t> others(drawn.size() - 1);
    std::iota(others.begin(), others.end(), 0);
    if (row < others.size()) others[row] = others.size();
    const Sample rest = drawn.subset(others);
    const Setting fewer = subject.setting(rest, problem.workers);
    const Estimate without = stepped(subject.estimate(fewer), fewer, kSteps);

    // An end that only draws back to the next row, along a short straight stretch, is no bend.
    const Path& path = without.shape.path();
    const double slack =
        path.closed() ? 0 : 0.05 * path.length() + 4 * path.length() / real(drawn.size());
    const Shape extended(
        resample(path, std::max<std::size_t>(path.pieces(), 4), -slack, path.length() + slack));
    const std::vector<double> apart = distances_along(with.shape.path(), extended.index, 500);
    if (apart[index_of_max(apart)] <= noticeable) continue;
    most = std::max(most, apart[index_of_max(apart)]);
    finding.rows.push_back(drawn.source[row]);
  }
  if (finding.rows.empty()) return std::nullopt;
  finding.message = "A part of the curve rests on a single row: without it, the curve moves by " +
                    brief(most) + ".";
  finding.evidence = {{"shift", most}, {"scatter", subject.scatter}};
  return finding;
}

}  // namespace midline
