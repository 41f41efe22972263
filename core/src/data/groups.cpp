#include "data/groups.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/survey.hpp"
#include "support/numeric.hpp"
#include "support/random.hpp"

namespace midline {
namespace {

constexpr std::uint64_t kAbsent = 0;

bool is_missing(double value) { return std::isnan(value); }

std::vector<std::uint64_t> hashes(const Rows& rows, std::uint64_t seed, const Workers& workers) {
  std::vector<std::uint64_t> result(rows.size(), kAbsent);
  const Chunks chunks(rows.size(), rows.points.cols());
  workers.run(chunks.count(), [&](std::size_t chunk) {
    Blocks blocks(rows, nullptr, chunks.begin(chunk), chunks.end(chunk));
    while (blocks.next()) {
      for (std::size_t i = 0; i < blocks.count(); ++i) {
        if (rows.weight(blocks.first() + i) > 0 && !std::ranges::all_of(blocks.row(i), is_missing))
          result[blocks.first() + i] = hash_row(blocks.row(i), seed) | 1U;
      }
    }
  });
  return result;
}

double usual_weight(const Rows& rows) {
  std::vector<double> positive(rows.weights.begin(), rows.weights.end());
  std::erase(positive, 0.0);
  return positive.empty() ? 1 : quantile(positive, 0.5);
}

/// A row's hash, and its index.
using Ticket = std::pair<std::uint64_t, std::size_t>;

/// The distinct rows, by rising key.
std::vector<Draw> distinct(std::vector<Ticket> tickets, const Rows& rows, double unit) {
  // Products of more unequal weights than this would overflow.
  constexpr double kLightest = 1e-30;
  constexpr double kHeaviest = 1e30;
  std::ranges::sort(tickets);
  std::vector<Draw> draws;
  for (const auto& [hash, row] : tickets) {
    if (draws.empty() || draws.back().hash != hash) draws.push_back({0, hash, row});
    draws.back().weight += std::clamp(rows.weight(row) / unit, kLightest, kHeaviest);
    draws.back().copies += 1;
  }
  for (Draw& draw : draws) draw.key = unit_interval(draw.hash) * draw.copies / draw.weight;
  const auto by_key = [](const Draw& a, const Draw& b) { return a.key < b.key; };
  if (!std::ranges::is_sorted(draws, by_key)) std::ranges::stable_sort(draws, by_key);
  return draws;
}

Sample first_drawn(const std::vector<Draw>& draws, std::size_t quota, const Rows& rows) {
  const std::size_t count = std::min(quota, draws.size());
  const double threshold = count < draws.size() ? draws[count].key : kInfinity;
  Sample sample;
  for (const Draw& draw : std::span(draws).first(count)) {
    sample.source.push_back(draw.row);
    sample.copies.push_back(draw.copies);
    sample.weights.push_back(std::max(draw.weight, draw.copies / threshold) * real(count) /
                             real(draws.size()));
  }
  sample.points = rows.select(sample.source);
  return sample;
}

/// Of the values that are not missing. A column with none has the frame's centre.
std::vector<double> column_medians(const Matrix& points) {
  std::vector<double> medians(points.cols());
  std::vector<double> values;
  for (std::size_t j = 0; j < medians.size(); ++j) {
    values.clear();
    for (std::size_t i = 0; i < points.rows(); ++i) {
      if (!is_missing(points[i][j])) values.push_back(points[i][j]);
    }
    if (!values.empty()) medians[j] = quantile(values, 0.5);
  }
  return medians;
}

Group group_of(Sample drawn) {
  if (std::ranges::none_of(drawn.points.values(), is_missing))
    return make_group(std::move(drawn.points), std::move(drawn.weights));
  // Gaps are filled from the cluster's own middle and components.
  const Frame own{column_medians(drawn.points), std::vector(drawn.points.cols(), 1.0)};
  Sample whole = drawn;
  own.enter(whole.points.values());
  whole = completed(std::move(whole));
  own.leave(whole.points.values());
  Group group = make_group(std::move(whole.points), std::move(whole.weights));
  group.observed = std::move(drawn);
  return group;
}

}  // namespace

std::vector<double> Group::centre() const { return weighted_mean(points, weights); }

Group make_group(Matrix points, std::vector<double> copies) {
  const std::size_t n = points.rows();
  if (n < 4) return {std::move(points), std::move(copies)};
  const std::vector<double> middle = column_medians(points);
  std::vector<double> values(n);
  for (std::size_t i = 0; i < n; ++i) values[i] = squared_distance(points[i], middle);
  const double limit = square(2.5) * quantile(values, 0.7);
  for (std::size_t i = 0; i < n; ++i) {
    const double squared = squared_distance(points[i], middle);
    if (squared > limit) copies[i] *= std::max(square(limit / squared), 1e-100);
  }
  return {std::move(points), std::move(copies)};
}

std::vector<Group> draw_groups(const Rows& rows, const Frame& frame,
                               std::span<const std::int32_t> labels, std::size_t clusters,
                               std::uint64_t seed, const Workers& workers) {
  std::vector<std::vector<Ticket>> tickets(clusters);
  std::size_t row = 0;
  for (const std::uint64_t hash : hashes(rows, scramble(seed), workers)) {
    if (hash != kAbsent && labels[row] >= 0)
      tickets[static_cast<std::size_t>(labels[row])].emplace_back(hash, row);
    ++row;
  }
  const auto present = static_cast<std::size_t>(
      std::count_if(tickets.begin(), tickets.end(), [](const auto& of) { return !of.empty(); }));
  const std::size_t budget = std::min<std::size_t>(16'000, 1'000'000 / rows.points.cols());
  const std::size_t quota = std::clamp<std::size_t>(budget / (present + 1), 100, 2000);

  std::vector<Group> groups(tickets.size());
  const double unit = usual_weight(rows);
  workers.run(groups.size(), [&](std::size_t k) {
    Sample drawn = first_drawn(distinct(std::move(tickets[k]), rows, unit), quota, rows);
    frame.enter(drawn.points.values());
    groups[k] = group_of(std::move(drawn));
  });
  return groups;
}

std::vector<Group> reduced(std::span<const Group> groups, const Components& space) {
  std::vector<Group> result;
  for (const Group& group : groups) result.push_back({space.reduce(group.points), group.weights});
  return result;
}

std::vector<std::size_t> by_radius(const Matrix& points, std::span<const double> centre) {
  std::vector<double> squared(points.rows());
  for (std::size_t i = 0; i < points.rows(); ++i) {
    for (std::size_t j = 0; j < centre.size(); ++j) {
      if (!is_missing(points[i][j])) squared[i] += square(points[i][j] - centre[j]);
    }
  }
  return sorted_order(squared);
}

Strata stratified(std::span<const Group> groups, double spread) {
  Strata strata{{}, {0}};
  Sample& sample = strata.sample;
  for (const Group& group : groups) {
    const bool gaps = group.observed.size() > 0;
    const Matrix& points = gaps ? group.observed.points : group.points;
    const std::vector<double>& weights = gaps ? group.observed.weights : group.weights;
    const std::vector<double> centre = group.centre();
    for (const std::size_t i : by_radius(points, centre)) {
      sample.points.append(part_way(centre, points[i], spread));
      sample.weights.push_back(weights[i] / std::sqrt(real(points.rows())));
    }
    strata.begins.push_back(sample.size());
  }
  sample.copies.assign(sample.size(), 1);
  return strata;
}

}  // namespace midline
