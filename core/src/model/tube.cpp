#include "model/tube.hpp"

#include <algorithm>
#include <cmath>

#include "model/positions.hpp"

namespace midline {
namespace {

/// A stretch is judged by at least this many rows, and by at most that many, spread along it.
constexpr std::size_t kFewestRows = 15;
constexpr double kMostRows = 64;
/// The width is measured at a node for every so many rows, within these bounds.
constexpr std::size_t kRowsPerNode = 40;
constexpr std::size_t kFewestNodes = 24;
constexpr std::size_t kMostNodes = 128;

// These were set on the flared and outlying cases of benchmarks/shapes.py, and the blobs among the
// tests' cases.

/// A stretch this many times sparser than the rest may be only a little wider than is usual.
constexpr double kSparse = 2.5;
constexpr double kWiderWhereSparse = 1.3;
/// A few rows give a noisy median, so it is raised by up to this factor towards the usual one.
constexpr double kMostRaised = 1.6;
/// The cutoff, in medians, grows this fast with the upper quartile. With normal noise it comes to
/// about 4.5 standard deviations in two columns. Distances bunch more tightly in more columns.
constexpr double kCutoffPerQuartile = 7;
constexpr double kLeastCutoff = 2;
constexpr double kMostCutoff = 7;
/// An end may grow across the gap that chance leaves among this many rows.
constexpr std::size_t kRowsNearAnEnd = 400;

/// The rows that lie alongside the path, in order. Those beyond an end say little about its width,
/// and outliers gather there. A tight clump counts as the few rows that fit `apart` from each
/// other.
struct Alongside {
  std::vector<double> position;
  std::vector<double> distance;
};

Alongside rows_alongside(const Path& path, const Placement& placed, double apart) {
  const auto beyond = [&](const Foot& foot) { return at_an_end(path, foot.place); };
  const auto count =
      static_cast<std::size_t>(std::count_if(placed.feet.begin(), placed.feet.end(), beyond));
  const bool keep_all = count + 3 > placed.feet.size();
  Alongside rows;
  rows.position.reserve(placed.feet.size());
  rows.distance.reserve(placed.feet.size());
  for (const std::size_t i : placed.order) {
    if (!keep_all && beyond(placed.feet[i])) continue;
    if (!rows.position.empty() && placed.positions[i] < rows.position.back() + apart) continue;
    rows.position.push_back(placed.positions[i]);
    rows.distance.push_back(std::sqrt(placed.feet[i].squared_distance));
  }
  return rows;
}

}  // namespace

std::vector<double> Tube::at(const Path& path, const Placement& placed) const {
  std::vector<double> result(placed.positions.size());
  const double per_length = 1 / path.length();
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i] = interpolate(cutoff, placed.positions[i] * per_length);
  return result;
}

Tube measure_tube(const Path& path, const Placement& placed) {
  const std::size_t nodes =
      std::clamp<std::size_t>(placed.feet.size() / kRowsPerNode, kFewestNodes, kMostNodes) + 1;
  const double step = path.length() / real(nodes - 1);
  const Alongside rows = rows_alongside(path, placed, step / kMostRows);
  const std::size_t n = rows.position.size();

  std::vector<double> median(nodes);
  std::vector<double> spacing(nodes);
  std::vector<double> relative;
  std::vector<double> window;
  for (std::size_t node = 0; node < nodes; ++node) {
    const double here = real(node) * step;
    const auto rank = [&](double position) {
      return static_cast<std::size_t>(
          std::lower_bound(rows.position.begin(), rows.position.end(), position) -
          rows.position.begin());
    };
    std::size_t low = rank(here - step / 2);
    std::size_t high = rank(here + step / 2);
    while (high - low < std::min(kFewestRows, n)) {
      const bool lower =
          high == n || (low > 0 && here - rows.position[low - 1] < rows.position[high] - here);
      lower ? --low : ++high;
    }
    window.assign(rows.distance.data() + low, rows.distance.data() + high);
    median[node] = quantile(window, 0.5);
    spacing[node] = (rows.position[high - 1] - rows.position[low]) / real(high - low);
    for (std::size_t i = 0; i < window.size() && median[node] > 0; ++i)
      relative.push_back(window[i] / median[node]);
  }

  // A stretch that is both sparse and wide has only strayed among outliers.
  std::vector<double> scratch = rows.distance;
  const double by_row = quantile(scratch, 0.5);
  const double usual = std::max(by_row, quantile(scratch = median, 0.4));
  for (std::size_t node = 0; node < nodes; ++node) {
    const double sparseness = spacing[node] * real(n) / path.length();
    median[node] = std::min(
        median[node],
        usual * std::max(kWiderWhereSparse, square(square(kSparse / std::max(sparseness, 1e-9)))));
    median[node] = std::max(median[node], std::min(by_row, kMostRaised * median[node]));
  }

  const double quartile = relative.empty() ? 1 : quantile(relative, 0.75);
  const double multiple =
      std::clamp(1 + kCutoffPerQuartile * (quartile - 1), kLeastCutoff, kMostCutoff);
  Tube tube{std::vector<double>(nodes), {}};
  for (std::size_t node = 0; node < nodes; ++node) {
    const std::size_t before = node > 0 ? node - 1 : (path.closed() ? nodes - 2 : 0);
    const std::size_t after = node + 1 < nodes ? node + 1 : (path.closed() ? 1 : node);
    // A row is no outlier while it is about as near to the curve as the rows are to one another.
    tube.cutoff[node] =
        std::max({multiple * std::max({median[before], median[node], median[after]}),
                  2 * path.length() / real(n)});
  }
  if (path.closed())
    tube.cutoff.front() = tube.cutoff.back() = std::max(tube.cutoff.front(), tube.cutoff.back());
  tube.gap = {tube.cutoff.front() + chance_gap(spacing.front(), kRowsNearAnEnd),
              tube.cutoff.back() + chance_gap(spacing.back(), kRowsNearAnEnd)};
  return tube;
}

void hold_groups(const Placement& placed, std::span<const std::size_t> groups,
                 std::span<double> cutoffs) {
  std::vector<double> squared;
  for (std::size_t k = 0; k + 1 < groups.size(); ++k) {
    squared.clear();
    for (std::size_t i = groups[k]; i < groups[k + 1]; ++i)
      squared.push_back(placed.feet[i].squared_distance);
    const double least = kLeastCutoff * std::sqrt(quantile(squared, 0.5));
    for (std::size_t i = groups[k]; i < groups[k + 1]; ++i)
      cutoffs[i] = std::max(cutoffs[i], least);
  }
}

}  // namespace midline
