#include "trends/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/numeric.hpp"

namespace midline {
namespace {

/// The shortest tip, in rows.
constexpr double kLeastTip = 4;
/// Tips reach this share of the rows, from where the other windows see as much.
constexpr double kLongestTip = 1.0 / 12;

/// Runs of neighbouring rows. Mass is the sum of squared weights, which is what a row tells.
struct Bins {
  std::vector<double> of;
  std::vector<double> mass;
};

/// Of about equal mass, but halving towards an open end. Tied rows stay together, and a large tie
/// has a bin to itself.
Bins bins_of(const PlacedRows& rows, std::span<const double> weights, double count) {
  const double total = dot(weights, weights);
  const double row_mass = total / sum(weights) * total / sum(weights);
  Bins bins{std::vector<double>(rows.size()), {}};
  double passed = 0;
  double full = 0;
  for (std::size_t first = 0, last = 0; first < rows.size(); first = last) {
    last = rows.end_of_tie(first);
    double mass = 0;
    for (std::size_t at = first; at < last; ++at) mass += square(weights[rows.order[at]]);
    if (bins.mass.empty() || (mass > 0 && std::max(bins.mass.back(), mass) >= 0.999 * full)) {
      bins.mass.push_back(0);
      const double near_end =
          std::max(std::min(passed, (total - passed) / 2), kLeastTip * row_mass);
      full = rows.domain.periodic ? total / count : std::min(total / count, near_end);
    }
    bins.mass.back() += mass;
    passed += mass;
    for (std::size_t at = first; at < last; ++at)
      bins.of[rows.order[at]] = real(bins.mass.size() - 1);
  }
  return bins;
}

/// The middle of each bin, from 0 to 1. No shape can vary within a tie, so it gets little room.
std::vector<double> ranks_of(const Bins& bins, std::size_t count) {
  const double widest = sum(bins.mass) / real(2 * count);
  std::vector<double> ranks;
  double passed = 0;
  for (const double mass : bins.mass) {
    ranks.push_back(passed + std::min(mass, widest) / 2);
    passed += std::min(mass, widest);
  }
  scale_by(ranks, 1 / passed);
  return ranks;
}

/// Cosines, or on a loop sines and cosines. Wave 0 is level.
std::vector<double> wave(std::vector<double> ranks, std::size_t number, bool periodic) {
  const std::size_t half_turns = periodic ? number + number % 2 : number;
  const double phase = periodic && number % 2 == 1 ? 0.5 : 0;
  for (double& rank : ranks) rank = std::cos(std::numbers::pi * (real(half_turns) * rank - phase));
  return ranks;
}

/// Triangles that overlap, about as narrow as the trend can follow.
void add_bumps(Matrix& windows, std::span<const double> ranks, double df, bool periodic) {
  const auto count = static_cast<std::size_t>(2.5 * df);
  std::vector<double> bump(ranks.size());
  for (std::size_t k = 0; k < count; ++k) {
    for (std::size_t bin = 0; bin < ranks.size(); ++bin) {
      const double gap = std::abs(ranks[bin] - (real(k) + 0.5) / real(count));
      bump[bin] = std::max(0.0, 1 - df * (periodic ? std::min(gap, 1 - gap) : gap));
    }
    windows.append(bump);
  }
}

void add_tips(Matrix& windows, const Bins& bins, bool from_start) {
  const std::size_t count = bins.mass.size();
  const double total = sum(bins.mass);
  std::vector<double> tip(count);
  double held = 0;
  double last = 0;
  for (std::size_t k = 0; k < count && held < kLongestTip * total; ++k) {
    const std::size_t bin = from_start ? k : count - 1 - k;
    tip[bin] = 1;
    held += bins.mass[bin];
    if (held < 1.6 * last) continue;
    windows.append(tip);
    last = held;
  }
}

/// The sides by their rows, the fewest first: beside a shared trend, a small side's shape stands
/// out more clearly than the same shape in all the rest.
Matrix sides_by_size(const Matrix& sides, const Classes& cells) {
  std::vector<double> sizes(sides.rows());
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    for (const std::uint32_t at : cells.of) sizes[k] += sides[k][at];
  }
  return select_rows(sides, sorted_order(sizes));
}

}  // namespace

Shapes shapes_for(const Hypothesis& hypothesis, std::span<const double> weights,
                  std::size_t count) {
  const bool periodic = hypothesis.rows.domain.periodic;
  const std::size_t classes = std::max<std::size_t>(hypothesis.classes.count, 1);
  const Bins bins =
      bins_of(hypothesis.rows, weights,
              std::max(8.0, std::min(8 * std::max(real(count + 1), 8.0), 600 / real(classes))));
  const std::vector<double> ranks = ranks_of(bins, count);

  std::vector<double> keys = bins.of;
  for (std::size_t i = 0; i < hypothesis.classes.of.size(); ++i)
    keys[i] += real(ranks.size() * hypothesis.classes.of[i]);
  Shapes shapes{classes_of(keys)};
  std::vector<std::size_t> bin_of(shapes.cells.count);
  shapes.sides = Matrix(std::max<std::size_t>(hypothesis.membership.cols(), 1), bin_of.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::size_t at = shapes.cells.of[i];
    bin_of[at] = static_cast<std::size_t>(bins.of[i]);
    for (std::size_t k = 0; k < shapes.sides.rows(); ++k)
      shapes.sides[k][at] =
          hypothesis.compares() ? hypothesis.membership[hypothesis.classes.of[i]][k] : 1;
  }
  const Matrix sides = sides_by_size(shapes.sides, shapes.cells);
  const auto on_side = [&](Point by_bin, std::size_t side) {
    std::vector<double> by_cell = select(by_bin, bin_of);
    for (std::size_t at = 0; at < by_cell.size(); ++at) by_cell[at] *= sides[side][at];
    return by_cell;
  };

  // The squares of a switch, the roughest of the usual shapes, fall as one over the wave's number
  // squared. The slowest third of the waves count alike, and the rest fall so.
  const double alike = std::max(3.0, hypothesis.df / 3);
  const std::size_t first = hypothesis.compares() ? 0 : 1;
  for (std::size_t number = first; number < first + count; ++number) {
    const std::vector<double> by_bin = wave(ranks, number, periodic);
    const double speed = real(periodic ? number + number % 2 : number) + real(1 - first);
    for (std::size_t side = 0; side < sides.rows(); ++side) {
      shapes.waves.append(on_side(by_bin, side));
      shapes.emphasis.push_back(std::min(1.0, square(alike / speed)));
    }
  }
  if (!hypothesis.local) return shapes;

  Matrix windows;
  if (sides.rows() <= 2)
    add_bumps(windows, ranks, std::min(hypothesis.df, real(count + 1)), periodic);
  for (const bool from_start : {true, false}) {
    if (!periodic) add_tips(windows, bins, from_start);
  }
  for (std::size_t side = 0; side < (sides.rows() == 2 ? 1 : sides.rows()); ++side) {
    for (std::size_t k = 0; k < windows.rows(); ++k)
      shapes.windows.append(on_side(windows[k], side));
  }
  return shapes;
}

}  // namespace midline
