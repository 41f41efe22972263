#include "trends/hypothesis.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

#include "midline/error.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"
#include "trends/design.hpp"

namespace midline {
namespace {

constexpr std::size_t kMostShapes = 30;
/// Of all sides together.
constexpr std::size_t kMostDifferences = 48;

/// Each row once: where it is, on which sides (as the bits of a whole number), and how much more it
/// belongs to those than to any other. A row that is on all of them says nothing, and weighs 0.
struct Apart {
  std::vector<double> position;
  std::vector<double> weight;
  std::vector<double> sides;

  /// The rows that still have a weight, by their sides, and each of those by position.
  [[nodiscard]] std::vector<std::vector<std::size_t>> runs() const {
    std::vector<std::size_t> rows;
    for (std::size_t i = 0; i < weight.size(); ++i) {
      if (weight[i] > 0) rows.push_back(i);
    }
    const Classes classes = classes_of(select(sides, rows));
    std::vector<std::vector<std::size_t>> result(classes.count);
    for (const std::size_t at : sorted_order(select(position, rows)))
      result[classes.of[at]].push_back(rows[at]);
    return result;
  }
};

Apart rows_apart(const Placing& placing) {
  const std::size_t n = placing.position.cols();
  Apart apart{std::vector<double>(n), std::vector<double>(n), std::vector<double>(n)};
  for (const std::size_t i : placing.used()) {
    double most = 0;
    for (std::size_t k = 0; k < placing.sides(); ++k) most = std::max(most, placing.weights[k][i]);
    double inside = 0;
    double outside = -1;
    for (std::size_t k = 0; k < placing.sides(); ++k) {
      const double weight = placing.weights[k][i];
      if (2 * weight < most) {
        outside = std::max(outside, weight);
        continue;
      }
      inside += weight;
      apart.position[i] += weight / inside * (placing.position[k][i] - apart.position[i]);
      apart.sides[i] += std::ldexp(1, static_cast<int>(k));
    }
    apart.weight[i] = outside < 0 ? 0 : most - outside;
  }
  return apart;
}

/// Leaves out the stretches that only one class reaches. Returns where the last of the rest lies.
double keep_overlap(Apart& apart) {
  std::vector<double> starts{kInfinity, kInfinity};
  std::vector<double> ends{-kInfinity, -kInfinity};
  for (const std::vector<std::size_t>& run : apart.runs()) {
    starts.push_back(apart.position[run.front()]);
    ends.push_back(apart.position[run.back()]);
  }
  std::sort(starts.begin(), starts.end());
  std::sort(ends.begin(), ends.end());
  const double last = ends[ends.size() - 2];
  for (std::size_t i = 0; i < apart.weight.size(); ++i) {
    if (apart.position[i] < starts[1] || apart.position[i] > last) apart.weight[i] = 0;
  }
  return last;
}

/// A class begins, and ends, where all but a few stray rows of it do.
std::pair<double, double> extent_of(const Apart& apart, std::span<const std::size_t> run) {
  const std::size_t strays = run.size() / 50;
  return {apart.position[run[strays]], apart.position[run[run.size() - 1 - strays]]};
}

void keep_forks(Apart& apart) {
  const double last = keep_overlap(apart);
  for (const std::vector<std::size_t>& run : apart.runs()) {
    const double reach = std::lerp(extent_of(apart, run).first, last, 1.0 / 3);
    for (const std::size_t i : run) {
      if (apart.position[i] > reach) apart.weight[i] = 0;
    }
  }
}

/// The last quarter of what each side has to itself, with positions counted from its end.
void keep_tips(Apart& apart) {
  constexpr std::size_t kLeastTip = 10;
  for (const std::vector<std::size_t>& run : apart.runs()) {
    const bool alone = std::has_single_bit(static_cast<std::uint64_t>(apart.sides[run.front()]));
    const auto [from, to] = extent_of(apart, run);
    for (std::size_t at = 0; at < run.size(); ++at) {
      double& position = apart.position[run[at]];
      const bool tip = position >= std::lerp(from, to, 0.75) || at + kLeastTip >= run.size();
      if (!alone || !tip) apart.weight[run[at]] = 0;
      position -= to;
    }
  }
}

}  // namespace

std::vector<std::size_t> Placing::used() const {
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < weights.cols(); ++i) {
    bool any = false;
    for (std::size_t k = 0; k < sides(); ++k) any = any || weights[k][i] > 0;
    if (any) rows.push_back(i);
  }
  return rows;
}

Placing placing_of(const Sides& sides, const TrendOptions& options) {
  const std::size_t n = sides.position.rows();
  const std::size_t count = sides.position.cols();
  if (count == 0) throw InputError("there are no positions. Give a column for each lineage.");
  const bool weighted = sides.weights.cols() > 0;
  if (weighted && (sides.weights.rows() != n || sides.weights.cols() != count))
    throw InputError("the weights must have the same shape as the positions.");
  check_positions(n, options.weights.size(), options.period);

  Placing placing{Matrix(count, n), Matrix(count, n)};
  for (std::size_t k = 0; k < count; ++k) {
    for (std::size_t i = 0; i < n; ++i) {
      const double position = sides.position(i, k);
      const double weight =
          (weighted ? sides.weights(i, k) : 1) * (options.weights.empty() ? 1 : options.weights[i]);
      const bool placed = is_placed(position, weight, i);
      placing.position[k][i] = placed ? position : kNaN;
      placing.weights[k][i] = placed ? weight : 0;
    }
  }
  return placing;
}

Placing by_group(Placing placing, const Sides& sides) {
  if (sides.groups.empty()) return placing;
  const std::size_t n = placing.position.cols();
  if (placing.sides() > 1) {
    throw InputError(Fault{
        "option", "groups",
        "are told apart along one curve. Choose one of the lineages, with the option lineage."});
  }
  if (sides.groups.size() != n || sides.names.size() > kMostCompared) {
    throw InputError(Fault{"option", "groups",
                           "must have a label for each row, and at most " +
                               std::to_string(kMostCompared) + " different ones."});
  }
  Placing grouped{Matrix(sides.names.size(), n), Matrix(sides.names.size(), n)};
  std::ranges::fill(grouped.position.values(), kNaN);
  for (std::size_t i = 0; i < n; ++i) {
    if (sides.groups[i] < 0) continue;
    const auto group = static_cast<std::size_t>(sides.groups[i]);
    if (group >= grouped.sides()) throw InputError("the group has no name.", i);
    grouped.position[group][i] = placing.position[0][i];
    grouped.weights[group][i] = placing.weights[0][i];
  }
  return grouped;
}

Hypothesis trend_hypothesis(PlacedRows rows, double df) {
  auto shapes = static_cast<std::size_t>(std::lround(df - 1));
  // In pairs, so that it does not matter where a loop begins.
  if (rows.domain.periodic) shapes += shapes % 2;
  return {std::move(rows), df, std::min(shapes, kMostShapes), df > 3};
}

Hypothesis comparison_hypothesis(const Placing& placing, Where where, const TrendOptions& options) {
  Apart apart = rows_apart(placing);
  if (where == Where::kFork) keep_forks(apart);
  if (where == Where::kEnd) keep_tips(apart);
  if (where == Where::kAll && !options.period) keep_overlap(apart);

  Hypothesis hypothesis{placed_rows(apart.position, apart.weight, options.period)};
  const PlacedRows& rows = hypothesis.rows;
  const std::vector<double> sides = select(apart.sides, rows.index);
  hypothesis.classes = classes_of(sides);
  if (hypothesis.classes.count < 2 || rows.size() < 6) {
    throw InputError(Fault{"too_few_rows", "",
                           "too few rows lie on different sides at the same positions, so there is "
                           "nothing to compare."});
  }
  for (const std::vector<std::size_t>& members : members_of(hypothesis.classes)) {
    const auto bits = static_cast<std::uint64_t>(sides[members.front()]);
    std::vector<double> shares(placing.sides());
    for (std::size_t k = 0; k < shares.size(); ++k) shares[k] = real((bits >> k) & 1U);
    scale_by(shares, 1 / sum(shares));
    hypothesis.membership.append(shares);
  }

  const bool level = rows.domain.from == rows.domain.to;
  hypothesis.df = level ? 1 : rows.flexibility(options.df);
  // The shared trend is more flexible than the differences, lest what it misses pass for one.
  const double size = rows.effective_size();
  const double knots =
      std::min({std::max(2 * hypothesis.df, 4 * std::pow(size, 0.25)), size / 8, 200.0});
  hypothesis.shared_knots =
      where == Where::kEnd ? 2 : static_cast<std::size_t>(std::max(knots, 2.0));
  auto shapes = static_cast<std::size_t>(std::lround(hypothesis.df));
  if (where != Where::kAll) shapes = where == Where::kFork ? 2 : 1;
  shapes = std::min({shapes, kMostShapes, kMostDifferences / (placing.sides() - 1)});
  hypothesis.shapes = rows.domain.periodic ? shapes | 1U : std::max<std::size_t>(shapes, 1);
  hypothesis.local = where == Where::kAll && hypothesis.df > 3;
  return hypothesis;
}

}  // namespace midline
