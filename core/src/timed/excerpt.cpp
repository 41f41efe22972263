#include "timed/excerpt.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace midline {
namespace {

constexpr std::size_t kTimedRows = 8000;
constexpr std::size_t kUntimedRows = 4000;
constexpr std::size_t kMostPasses = 256;
constexpr std::size_t kPairs = 256;

}  // namespace

Excerpt::Excerpt(const Problem& problem, const Rows& rows, const Passes& passes)
    : threads(problem.options.threads) {
  const Frame as_given = Frame::identity(rows.points.cols());
  std::vector<double> point(rows.points.cols());
  const auto add = [&](std::size_t row, std::int32_t label) {
    read_row(rows, as_given, row, point);
    if (std::ranges::all_of(point, [](double x) { return std::isnan(x); })) return;
    points.append(point);
    time.push_back(problem.options.time[row]);
    labels.push_back(label);
    source.push_back(row);
  };
  std::vector<bool> timed(rows.size());
  const std::size_t stride = passes.size() / kMostPasses + 1;
  for (std::size_t k = 0; k < passes.size(); ++k) {
    for (const std::uint32_t row : passes[k]) timed[row] = true;
    if (k % stride != 0) continue;
    const std::size_t quota = 2 + kTimedRows * stride * passes[k].size() / passes.rows();
    const auto label = static_cast<std::int32_t>(source.size());
    for (const std::uint32_t row : evenly_among(passes[k], quota)) add(row, label);
  }
  const std::size_t most = source.size() + kUntimedRows;
  for (const Draw& draw : problem.survey.draws) {
    if (!timed[draw.row] && source.size() < most) add(draw.row, -1);
  }
}

ProjectOptions Excerpt::options(bool timed) const {
  if (!timed) return {Missing::kPartial, threads, {}};
  return {Missing::kPartial, threads, {}, time, labels};
}

double Excerpt::concordance_of(const Curve& curve, std::span<const double> positions) const {
  const Passes passes({points}, time, labels, {});
  double total = 0;
  for (std::size_t k = 0; k < passes.size(); ++k)
    total += concordance(curve, positions, passes, k) * real(passes[k].size());
  return total / std::max(1.0, real(passes.rows()));
}

// Rows are compared across a third of the pass. On a loop that may be most of a lap and so pass for
// a step back, and a shorter lag that clearly disagrees overrules it.
double concordance(const Curve& curve, std::span<const double> positions, const Passes& passes,
                   std::size_t which) {
  const RowList pass = passes[which];
  double clearest = 0;
  for (std::size_t lag = pass.size() / 3 + 1; lag > 0; lag = curve.closed() ? lag / 8 : 0) {
    double net = 0;
    double gross = 0;
    double more_tied = 0;
    for (std::size_t k = pass.size(); k > lag; k -= std::min(k, pass.size() / kPairs + 1)) {
      const std::array pair = {pass[k - 1 - lag], pass[k - 1]};
      double move = positions[pair[1]] - positions[pair[0]];
      const bool tied = passes.tick(pair).size() == 2;
      more_tied += tied ? 1 : -1;
      if (std::isnan(move) || tied) continue;
      if (curve.closed()) move = std::remainder(move, curve.length());
      net += move;
      gross += std::abs(move);
    }
    // Within long ticks, the few pairs that straddle two would decide by chance.
    if (more_tied > 0 && lag <= pass.size() / 3) break;
    const double here = gross > 0 ? net / gross : 0;
    if (std::abs(here) > (here * clearest < 0 ? 0.5 : std::abs(clearest))) clearest = here;
  }
  return clearest;
}

double median_distance(const Projection& rows) {
  std::vector<double> distances = rows.distance;
  return quantile(distances, 0.5);
}

}  // namespace midline
