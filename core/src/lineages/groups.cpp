#include "lineages/groups.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/survey.hpp"
#include "support/numeric.hpp"
#include "support/random.hpp"

namespace midline {
namespace {

/// A row's hash, and its index.
using Ticket = std::pair<std::uint64_t, std::size_t>;

constexpr std::uint64_t kIncomplete = 0;

std::vector<std::uint64_t> hashes(const Rows& rows, std::uint64_t seed, const Workers& workers) {
  const Rows complete{rows.points, {}, Missing::kDrop};
  std::vector<std::uint64_t> result(rows.size(), kIncomplete);
  const Chunks chunks(rows.size(), rows.points.cols());
  workers.run(chunks.count(), [&](std::size_t chunk) {
    Blocks blocks(complete, nullptr, chunks.begin(chunk), chunks.end(chunk));
    while (blocks.next()) {
      for (std::size_t i = 0; i < blocks.count(); ++i) {
        if (!std::isnan(blocks.row(i)[0]))
          result[blocks.first() + i] = hash_row(blocks.row(i), seed) | 1U;
      }
    }
  });
  return result;
}

Group draw(std::vector<Ticket> tickets, std::size_t quota, const Rows& rows, const Frame& frame) {
  std::sort(tickets.begin(), tickets.end());
  std::vector<std::size_t> drawn;
  std::vector<double> copies;
  for (std::size_t k = 0; k < tickets.size(); ++k) {
    if (k > 0 && tickets[k].first == tickets[k - 1].first) {
      ++copies.back();
      continue;
    }
    if (drawn.size() == quota) break;
    drawn.push_back(tickets[k].second);
    copies.push_back(1);
  }
  Matrix points = rows.select(drawn);
  frame.enter(points.values());
  return make_group(std::move(points), std::move(copies));
}

}  // namespace

std::vector<double> Group::centre() const { return weighted_mean(points, weights); }

Group make_group(Matrix points, std::vector<double> copies) {
  const std::size_t n = points.rows();
  if (n < 4) return {std::move(points), std::move(copies)};
  std::vector<double> middle(points.cols());
  std::vector<double> values(n);
  for (std::size_t j = 0; j < middle.size(); ++j) {
    for (std::size_t i = 0; i < n; ++i) values[i] = points[i][j];
    middle[j] = quantile(values, 0.5);
  }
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
    if (hash != kIncomplete && labels[row] >= 0)
      tickets[static_cast<std::size_t>(labels[row])].emplace_back(hash, row);
    ++row;
  }
  const auto present = static_cast<std::size_t>(
      std::count_if(tickets.begin(), tickets.end(), [](const auto& of) { return !of.empty(); }));
  const std::size_t budget = std::min<std::size_t>(16'000, 1'000'000 / rows.points.cols());
  const std::size_t quota = std::clamp<std::size_t>(budget / (present + 1), 100, 2000);

  std::vector<Group> groups(tickets.size());
  workers.run(groups.size(),
              [&](std::size_t k) { groups[k] = draw(std::move(tickets[k]), quota, rows, frame); });
  return groups;
}

}  // namespace midline
