#include "search/rare_rows.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "model/positions.hpp"
#include "search/choice.hpp"
#include "search/ladder.hpp"
#include "support/random.hpp"

// The constants were set on benchmarks/rare.py, and on the outliers of shapes.py as the rows that
// must not be followed. Without this search, 24 of its 36 cases are recovered in place of 31.

namespace midline {
namespace {

constexpr std::size_t kStretches = 60;
/// So many of them at each end may be sparse only because the cloud thins out there.
constexpr std::ptrdiff_t kOutermost = 4;
/// Fewer rare rows than the first trace no stretch, and fewer than the second no winding one.
constexpr std::size_t kFewestRare = 8;
constexpr std::size_t kEnoughRare = 100;
constexpr std::size_t kMostRare = 150;
/// A stretch is sparse with less than this share of the weight of the fullest.
constexpr double kSparse = 0.02;
/// Rows with less than this share of the weight had no say in the first search.
constexpr double kUnheard = 0.01;

using Indices = std::vector<std::size_t>;

/// A sample of equal weights in which the rare rows are a fifth.
struct Rebalanced {
  Sample sample;
  /// The rare rows come first.
  std::size_t rare_rows;
  /// The weight in the data that each rare row stands for.
  double rare_weight;
  bool unheard;
};

void keep_at_random(Indices& rows, std::size_t count, Random& random) {
  if (rows.size() <= count) return;
  for (std::size_t k = 0; k < count; ++k)
    std::swap(rows[k], rows[k + random.below(rows.size() - k)]);
  rows.resize(count);
}

/// Moves the rows of sparse stretches to `rare`, if the curve has such a stretch away from its
/// ends.
void take_sparse(std::vector<Indices>& stretches, const Sample& drawn, Indices& rare) {
  const auto weight = [&](const Indices& stretch) { return sum(select(drawn.weights, stretch)); };
  const Indices& fullest = *std::ranges::max_element(stretches, {}, weight);
  // Among few rows, a stretch may be empty by chance.
  if (real(fullest.size()) * kSparse < 2) return;
  const auto below = [&](double share) {
    return [&weight, limit = share * weight(fullest)](const Indices& stretch) {
      return weight(stretch) < limit;
    };
  };
  if (std::none_of(stretches.begin() + kOutermost, stretches.end() - kOutermost, below(kSparse)))
    return;
  // Rows that the curve has missed gather at its ends, so stretches are taken more readily now.
  const auto rather_sparse = below(3 * kSparse);
  for (const Indices& stretch : stretches) {
    if (rather_sparse(stretch)) rare.insert(rare.end(), stretch.begin(), stretch.end());
  }
  std::erase_if(stretches, rather_sparse);
}

/// Rare rows are those that `guide` leaves far off, or that lie where it has very few.
std::optional<Rebalanced> rebalance(const Sample& drawn, const Finalist& guide,
                                    const Problem& problem) {
  const Placement placed = place_rows(drawn.points, guide.shape.index, problem.workers);
  const std::vector<double> cutoffs =
      measure_tube(guide.shape.path(), placed).at(guide.shape.path(), placed);
  Indices rare;
  std::vector<Indices> stretches(kStretches);
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    const bool far = robust_pull(placed.feet[i].squared_distance, cutoffs[i]).weight <= 0;
    const std::size_t stretch =
        cell(placed.positions[i] / guide.shape.length() * kStretches, kStretches);
    (far ? rare : stretches[stretch]).push_back(i);
  }
  if (rare.size() < kFewestRare) take_sparse(stretches, drawn, rare);
  if (rare.size() < kFewestRare || 2 * rare.size() > drawn.size()) return std::nullopt;

  Random random(problem.options.seed, 5);
  const double weight = sum(select(drawn.weights, rare));
  keep_at_random(rare, kMostRare, random);
  // The other rows must still be enough to show the curve that they have.
  constexpr double kRowsPerDf = 12;
  if (kRowsPerDf * guide.df > 2 * kSearchRows) return std::nullopt;
  const std::size_t others = std::max(4 * rare.size(), cell(kRowsPerDf * guide.df, 1500));
  Indices rows = rare;
  for (Indices& stretch : stretches) {
    keep_at_random(stretch, others / stretches.size() + 1, random);
    rows.insert(rows.end(), stretch.begin(), stretch.end());
  }
  Sample sample = drawn.subset(rows);
  sample.weights = sample.copies = std::vector<double>(rows.size(), 1.0);
  return Rebalanced{std::move(sample), rare.size(), weight / real(rare.size()),
                    weight < kUnheard * sum(drawn.weights)};
}

/// Strands that seemed parallel may be joined by a turn that only rare rows lie in. So the guide is
/// the best route before those were set aside.
Finalist guide_for(const Finalist& best, const Search& found) {
  const Indices ranked = by_score(found.candidates);
  const auto finest =
      std::ranges::find_if(ranked, [&](std::size_t k) { return !is_crowded(found.candidates[k]); });
  if (finest == ranked.end() || *finest == found.chosen ||
      std::ranges::count(contenders(found.candidates, found.sample), *finest) > 0)
    return best;
  return finalist(found.candidates[*finest], found.sample);
}

/// How the rare rows lie on a curve.
struct Coverage {
  Coverage(const Placement& placed, std::size_t rare_rows) {
    std::vector<double> distances(placed.feet.size());
    for (std::size_t i = 0; i < distances.size(); ++i)
      distances[i] = std::sqrt(placed.feet[i].squared_distance);
    distance = quantile(std::span(distances).first(rare_rows), 0.75);
    usual_distance = quantile(std::span(distances).subspan(rare_rows), 0.75);
    std::vector<double> positions(placed.positions.data(), placed.positions.data() + rare_rows);
    spread = quantile(positions, 0.75) - quantile(positions, 0.25);
    longest_gap = std::ranges::max(steps_between(select(placed.positions, placed.order)));
  }

  /// Upper quartiles of the distances: theirs, and the other rows'.
  double distance;
  double usual_distance;
  /// The length over which the middle half of them are spread.
  double spread;
  /// The longest stretch without any row.
  double longest_gap;
};

/// Whether `second` has found a stretch of curve in the rare rows that `first` missed.
bool traces_rare_rows(const Route& first, const Route& second, const Rebalanced& balanced) {
  const Coverage before(first.estimate.placed, balanced.rare_rows);
  const Coverage after(second.estimate.placed, balanced.rare_rows);
  const double rare = real(balanced.rare_rows);
  const bool leaps_to_a_clump = after.spread < 0.7 * (after.longest_gap - before.longest_gap);
  const bool loose = after.distance > std::max(2.2 * after.usual_distance, after.spread / rare);
  if (leaps_to_a_clump || loose) return false;
  // No curve that wanders among scattered outliers comes this much nearer to them.
  if (after.distance < 0.05 * before.distance) return true;
  const double gain = (first.score - second.score) * real(balanced.sample.size());
  // A curve that is hardly longer has not gone wandering among outliers, so less proof will do.
  const bool modest = balanced.unheard && second.length() < 1.3 * first.length() &&
                      after.distance < 1.5 * after.usual_distance;
  const bool close =
      after.distance <
      std::max(0.1 * before.distance, std::min(after.usual_distance, 0.25 * before.distance));
  return gain > (close ? 0 : modest ? 10 : 1.5 * rare + 5);
}

/// How exactly a curve threads a tight blob must not outweigh the rare rows, so the noise is kept
/// above a small share of the distances between those.
SearchSample to_search(const Rebalanced& balanced, Components space, const Problem& problem) {
  constexpr double kResolution = 0.04;
  SearchSample sample(problem, balanced.sample, std::move(space), kNeighbours);
  std::vector<double> apart(balanced.rare_rows);
  for (std::size_t i = 0; i < apart.size(); ++i) apart[i] = sample.neighbours[i].front().length;
  sample.likelihood = Likelihood(sample.reduced, kResolution * quantile(apart, 0.75));
  sample.suffix = "-rebalanced";
  return sample;
}

/// The penalty must be light enough for the rare rows to hold their stretch. But the curve would
/// wind among the dense rows if their bandwidth fell below their noise, or the basis grew finer.
Smoothness for_all_rows(const Route& route, const Rebalanced& balanced, const Problem& problem) {
  const double noise = 1.5 * route.estimate.width() / std::sqrt(real(route.path().dimensions()));
  const double least = sum(problem.drawn.weights) / route.length() * square(square(noise));
  return {Smoothness::Form::kPenalty,
          std::max(route.estimate.penalty() * balanced.rare_weight, least), route.path().pieces()};
}

}  // namespace

std::optional<std::vector<Finalist>> follow_rare_rows(const Finalist& best, const Search& found,
                                                      const Problem& problem, Progress& progress) {
  if (found.sample.merged) return std::nullopt;
  const Finalist guide = guide_for(best, found);
  std::optional<Rebalanced> balanced = rebalance(problem.complete(), guide, problem);
  if (balanced && balanced->rare_rows < kEnoughRare && !problem.survey.drew_every_row()) {
    Problem larger = problem;
    draw_more(larger, 4);
    balanced = rebalance(larger.complete(), guide, problem);
  }
  if (!balanced) return std::nullopt;
  const bool closed = best.shape.spline.closed;
  Components space = search_space(balanced->sample, problem.workers);
  if (closed && space.axes.rows() < 2) return std::nullopt;

  const Search again =
      search(to_search(*balanced, std::move(space), problem), problem, progress, closed);
  const SearchSample& sample = again.sample;
  Shape reduced = sample.reduce(best.shape);
  if (!(reduced.length() > 0)) return std::nullopt;
  const Route first =
      judged(best.name, {std::move(reduced), best.smoothness, sample.setting()}, sample);
  Route second = fine_tuned(again.route(), sample, problem.workers);
  progress.catch_up(second.name, second.estimate, &sample.space);
  if (!traces_rare_rows(first, second, *balanced)) return std::nullopt;
  Finalist winner = finalist(second, sample);
  winner.smoothness = for_all_rows(second, *balanced, problem);
  return led_by(std::move(winner), again);
}

}  // namespace midline
