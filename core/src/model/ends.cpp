#include "model/ends.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/placement.hpp"

namespace midline {
namespace {

/// The shell in which outliers are counted, in cutoffs from the curve.
constexpr double kShellInner = 1.5;
constexpr double kShellOuter = 2.5;
/// An end follows rows that lie this many times as thickly as the outliers in the shell would, and
/// as all the outliers along the curve. Set on the outlying cases of benchmarks/shapes.py.
constexpr double kOverShell = 4;
constexpr double kOverStrays = 3;
/// The tube widens at this slope beyond an end, as the curve may be about to bend.
constexpr double kFlare = 0.2;

}  // namespace

void EndCounts::merge(const EndCounts& other) {
  for (std::size_t end = 0; end < 2; ++end) {
    outermost[end] = std::max(outermost[end], other.outermost[end]);
    for (std::size_t k = 0; k < kBins; ++k) {
      bins[end][k].rows += other.bins[end][k].rows;
      bins[end][k].outermost = std::max(bins[end][k].outermost, other.bins[end][k].outermost);
    }
  }
  background += other.background;
  strays += other.strays;
}

EndRule::EndRule(const Path& path, std::array<double, 2> gap) : path_(path), gap_(gap) {
  outwards_.fill(std::vector<double>(path.dimensions()));
  path.tangent({}, outwards_[0]);
  scale_by(outwards_[0], -1);
  path.tangent(path.end(), outwards_[1]);
}

void EndRule::record(std::size_t end, double past, EndCounts& counts) const {
  counts.outermost[end] = std::max(counts.outermost[end], past);
  if (std::isinf(gap_[end]) || past < -EndCounts::kGapsInside * gap_[end]) return;
  const double bin = (past / gap_[end] + EndCounts::kGapsInside) * EndCounts::kBinsPerGap;
  if (bin >= EndCounts::kBins) return;
  EndCounts::Bin& counted = counts.bins[end][cell(bin, EndCounts::kBins)];
  counted.rows += 1;
  counted.outermost = std::max(counted.outermost, past);
}

void EndRule::count_slowly(const Foot& foot, std::span<double> residual, double cutoff,
                           EndCounts& counts) const {
  if (at_an_end(path_, foot.place)) {
    const std::size_t end = foot.place.tau > 0 ? 1 : 0;
    const double past = dot(residual, outwards_[end]);
    // A row that lacks the coordinates in which the curve is heading would follow it anywhere.
    double unseen = 0;
    for (std::size_t j = 0; j < residual.size(); ++j)
      unseen += residual[j] == 0 ? square(outwards_[end][j]) : 0;
    add_scaled(residual, -past, outwards_[end]);
    const bool seen = unseen < 0.5 || past < 1e-9 * path_.length();
    if (seen && foot.squared_distance - past * past <= square(cutoff + kFlare * past))
      record(end, past, counts);
  } else if (foot.squared_distance <= cutoff * cutoff) {
    const double position = path_.rough_position(foot.place);
    record(0, -position, counts);
    record(1, position - path_.length(), counts);
    const auto margin = [&](std::size_t end) {
      return std::max({0.0, -counts.outermost[end],
                       std::isinf(gap_[end]) ? 0 : EndCounts::kGapsInside * gap_[end]});
    };
    counts.routine = {margin(0), path_.length() - margin(1)};
  } else if (foot.squared_distance > square(kShellInner * cutoff)) {
    counts.strays += 1;
    if (foot.squared_distance < square(kShellOuter * cutoff)) counts.background += 1;
  }
}

std::array<double, 2> EndRule::moves(const EndCounts& counts) const {
  const double length = path_.length();
  const double across = real(std::clamp<std::size_t>(path_.dimensions(), 2, 100) - 1);
  const double shell_over_tube = std::pow(kShellOuter, across) - std::pow(kShellInner, across);
  const double needed_per_length =
      std::max(kOverShell * counts.background / shell_over_tube, kOverStrays * counts.strays) /
      length;

  std::array<double, 2> moves{};
  for (std::size_t end = 0; end < 2; ++end) {
    if (counts.outermost[end] == -kInfinity) continue;
    moves[end] = counts.outermost[end];
    if (std::isinf(gap_[end])) continue;
    // Walk outwards, and stop where the rows passed most exceed what outliers would account for.
    double last = std::max(-EndCounts::kGapsInside * gap_[end], -length / 3);
    moves[end] = std::min(last, counts.outermost[end]);
    double surplus = 0;
    double best = 0;
    for (const EndCounts::Bin& bin : counts.bins[end]) {
      if (bin.rows == 0) continue;
      if (bin.outermost - std::max(last, 0.0) > gap_[end]) break;
      surplus += bin.rows - needed_per_length * std::max(0.0, bin.outermost - last);
      last = bin.outermost;
      if (surplus <= best) continue;
      best = surplus;
      moves[end] = last;
    }
  }
  if (length + moves[0] + moves[1] < 1e-6 * length) return {0, 0};
  return moves;
}

}  // namespace midline
