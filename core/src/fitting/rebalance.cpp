#include "fitting/rebalance.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "support/random.hpp"

namespace midline {
namespace {

constexpr std::size_t kStretches = 60;
/// So many of them at each end may be sparse only because the cloud thins out there.
constexpr std::ptrdiff_t kOutermost = 4;
constexpr std::size_t kFewestRare = 8;
constexpr std::size_t kMostRare = 150;
/// A stretch is sparse with less than this share of the weight of the fullest.
constexpr double kSparse = 0.02;
/// Rows are very rare when they hold less than this share of the weight.
constexpr double kVeryRare = 0.01;

using Group = std::vector<std::size_t>;

void keep_at_random(Group& group, std::size_t count, Random& random) {
  if (group.size() <= count) return;
  for (std::size_t k = 0; k < count; ++k)
    std::swap(group[k], group[k + random.below(group.size() - k)]);
  group.resize(count);
}

/// Moves the rows of sparse stretches to `rare`, if the curve has such a stretch away from its
/// ends.
void take_sparse(std::vector<Group>& stretches, const Sample& pool, Group& rare) {
  const auto weight = [&](const Group& stretch) { return sum(select(pool.weights, stretch)); };
  const Group& fullest =
      *std::max_element(stretches.begin(), stretches.end(),
                        [&](const Group& a, const Group& b) { return weight(a) < weight(b); });
  // Among few rows, a stretch may be empty by chance.
  if (real(fullest.size()) * kSparse < 2) return;
  const auto below = [&](double share) {
    return [&weight, limit = share * weight(fullest)](const Group& stretch) {
      return weight(stretch) < limit;
    };
  };
  if (std::none_of(stretches.begin() + kOutermost, stretches.end() - kOutermost, below(kSparse)))
    return;
  // Rows that the curve has missed gather at its ends, so stretches are taken more readily now.
  const auto rather_sparse = below(3 * kSparse);
  for (const Group& stretch : stretches) {
    if (rather_sparse(stretch)) rare.insert(rare.end(), stretch.begin(), stretch.end());
  }
  std::erase_if(stretches, rather_sparse);
}

/// How the rare rows lie on a curve.
struct Coverage {
  /// Upper quartiles of the distances: theirs, and the other rows'.
  double distance;
  double usual_distance;
  /// The length over which the middle half of them are spread.
  double spread;
  /// The longest stretch without any row.
  double longest_gap;
};

Coverage coverage(const Placement& placed, std::size_t rare_rows) {
  std::vector<double> distances(placed.feet.size());
  for (std::size_t i = 0; i < distances.size(); ++i)
    distances[i] = std::sqrt(placed.feet[i].squared_distance);
  std::vector<double> positions(placed.positions.data(), placed.positions.data() + rare_rows);
  double longest = 0;
  for (std::size_t k = 1; k < placed.order.size(); ++k) {
    longest = std::max(longest,
                       placed.positions[placed.order[k]] - placed.positions[placed.order[k - 1]]);
  }
  return {quantile(std::span(distances).first(rare_rows), 0.75),
          quantile(std::span(distances).subspan(rare_rows), 0.75),
          quantile(positions, 0.75) - quantile(positions, 0.25), longest};
}

}  // namespace

bool traces_rare_rows(Trial& first, Trial& second, const Rebalanced& balanced, const Arena& arena) {
  const Coverage before = coverage(first.view(arena).placed, balanced.rare_rows);
  const Coverage after = coverage(second.view(arena).placed, balanced.rare_rows);
  if (after.spread < 0.7 * (after.longest_gap - before.longest_gap)) return false;
  const double spacing = 2 * after.spread / real(balanced.rare_rows);
  if (after.distance > std::max(2.2 * after.usual_distance, 0.5 * spacing)) return false;
  // No curve that wanders among scattered outliers comes this much nearer to them.
  if (after.distance < 0.05 * before.distance) return true;
  const double gain = (first.score - second.score) * real(balanced.sample.size());
  // A curve that is hardly longer has not gone wandering among outliers, so less proof will do.
  const bool modest = balanced.unheard && second.shape.length() < 1.3 * first.shape.length() &&
                      after.distance < 1.5 * after.usual_distance;
  if (modest && gain > 10) return true;
  const bool close =
      after.distance <
      std::max(0.1 * before.distance, std::min(after.usual_distance, 0.25 * before.distance));
  return gain > (close ? 0 : 1.5 * real(balanced.rare_rows) + 5);
}

std::optional<Rebalanced> rebalance(const Sample& pool, Trial& trial, const Arena& on_pool,
                                    std::uint64_t seed) {
  const Trial::View& view = trial.view(on_pool);
  Group rare;
  std::vector<Group> stretches(kStretches);
  for (std::size_t i = 0; i < pool.size(); ++i) {
    const bool far = robust_pull(view.placed.feet[i].squared_distance, view.cutoffs[i]).weight <= 0;
    (far ? rare
         : stretches[cell(view.placed.positions[i] / trial.shape.length() * kStretches,
                          kStretches)])
        .push_back(i);
  }
  if (rare.size() < kFewestRare) take_sparse(stretches, pool, rare);
  if (rare.size() < kFewestRare || 2 * rare.size() > pool.size()) return std::nullopt;

  Random random(seed, 5);
  const double weight = sum(select(pool.weights, rare));
  keep_at_random(rare, kMostRare, random);
  // The other rows must still be enough to show the curve that they have.
  const std::size_t others = std::max(4 * rare.size(), cell(12 * trial.df, 1500));
  Group rows = rare;
  for (Group& stretch : stretches) {
    keep_at_random(stretch, others / stretches.size() + 1, random);
    rows.insert(rows.end(), stretch.begin(), stretch.end());
  }
  Sample sample = pool.subset(rows);
  sample.weights = sample.copies = std::vector<double>(rows.size(), 1.0);
  return Rebalanced{std::move(sample), rare.size(), weight / real(rare.size()),
                    weight < kVeryRare * sum(pool.weights)};
}

}  // namespace midline
