#include "search/choice.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/roughness.hpp"
#include "search/strands.hpp"
#include "search/thickness.hpp"

// The figures below are from benchmarks/corpus.py, shapes.py and kinds.py.

namespace midline {
namespace {

/// True routes have up to 0.05 (the river, the noisiest sine). Tours of cells and of a vessel's
/// wall mostly have 0.1 to 0.45.
constexpr double kMostCrowding = 0.07;

constexpr double kThinningPerCrowding = 30;

/// A hook that collects one row in a thousand from the far end already falls below this. At 0.98
/// hooks cost a set of worm cells 0.08 of its order.
constexpr double kKeptOrder = 0.998;
/// Routes that agree this well differ only in detail.
constexpr double kSameRoute = 0.98;

/// Turning aside at a crossing changes the score by less than this, either way. Among such routes
/// each radian costs as much as the second figure, summed over the rows.
constexpr double kTiedScores = 0.05;
constexpr double kChargePerRadian = 10;

/// Rounding the corner of a narrow V costs up to this much of the score.
constexpr double kCostOfACorner = 0.3;

/// A stiff route's vote falls by a factor of e for this much more cost, which is its score plus the
/// two charges. From 0.15 to 0.35, and with either charge left out, the mean order of subsampled
/// time courses stays within 0.01.
constexpr double kVoteTemperature = 0.2;
constexpr double kVoteChargePerCrowding = 15;
/// The score gives an empty stretch almost no weight, so it hardly minds the order of clumps.
constexpr double kVoteChargePerLogLength = 0.5;
/// A stiff route that the likeliest thins by this much has missed a part of the cloud.
constexpr double kOutvotedThinning = 2;

/// A route that is this many times as long as the chosen one, and no worse, was refused as a tour.
constexpr double kNoTour = 1.3;

/// Of the routes that `tour` is the most whole copies of, the one between its strands. A curve that
/// weaves from strand to strand scores a little better than that, and is much longer.
const Route* middle_of(const Route& tour, const std::vector<Route>& routes,
                       std::span<const std::size_t> kept, const SearchSample& sample) {
  constexpr double kChargePerLogLength = 3;
  // A route that itself tours two of the strands is copied half as often, or less.
  constexpr double kAsManyCopies = 0.75;
  std::vector<double> copies;
  for (const std::size_t k : kept)
    copies.push_back(compare_strands(tour, routes[k], sample).copies);
  const double most = std::ranges::max(copies);
  if (most == 0) return nullptr;
  std::vector<double> costs(kept.size(), kInfinity);
  for (std::size_t m = 0; m < kept.size(); ++m) {
    const Route& route = routes[kept[m]];
    if (copies[m] > kAsManyCopies * most)
      costs[m] = route.score + kChargePerLogLength * std::log(route.length());
  }
  return &routes[kept[index_of_min(costs)]];
}

/// Once the best route proves to tour strands, the other long ones are taken to do so too, if less
/// neatly. One that does as well without ever changing strand is spared: it runs round a narrow V.
void drop_strand_tours(std::vector<std::size_t>& kept, const std::vector<Route>& routes,
                       const SearchSample& sample) {
  while (const Route* middle = middle_of(routes[kept[0]], routes, kept, sample)) {
    const Route& tour = routes[kept[0]];
    const auto spared = [&](const Route& route) {
      return route.score < tour.score + 2 * kTiedScores && route.length() > 0.8 * tour.length() &&
             agreement(route, tour) < kSameRoute &&
             !compare_strands(route, *middle, sample).changes;
    };
    std::erase_if(kept, [&](std::size_t k) {
      return routes[k].length() > 1.05 * middle->length() && !spared(routes[k]);
    });
  }
}

/// Of the routes that tie with the best, brings forward the one that goes straight on.
void prefer_straightest(std::vector<std::size_t>& kept, const std::vector<Route>& routes,
                        const SearchSample& sample) {
  const Route& best = routes[kept[0]];
  const auto cost = [&](std::size_t k) {
    return routes[k].score +
           kChargePerRadian * turning(routes[k].path()) / sample.likelihood.effective_rows();
  };
  auto straightest = kept.begin();
  for (auto k = kept.begin() + 1; k != kept.end() && routes[*k].score < best.score + kTiedScores;
       ++k) {
    if (!same_route(routes[*k], best) && cost(*k) < cost(*straightest)) straightest = k;
  }
  std::rotate(kept.begin(), straightest, straightest + 1);
}

}  // namespace

bool is_crowded(const Route& route) { return route.crowding.share > kMostCrowding; }

std::vector<std::size_t> contenders(const std::vector<Route>& routes, const SearchSample& sample) {
  std::vector<std::size_t> kept = by_score(routes);
  const std::size_t best = kept[0];
  if (routes.back().between_strands) return {routes.size() - 1};
  std::erase_if(kept, [&](std::size_t k) { return !routes[k].stiff && is_crowded(routes[k]); });
  if (kept.empty()) return {best};
  const auto miscut = [&](std::size_t k) { return routes[k].miscut; };
  const auto rival = std::ranges::find_if_not(kept, miscut);
  if (rival != kept.end() && routes[*rival].score < routes[kept[0]].score + kCostOfACorner)
    std::erase_if(kept, miscut);
  drop_strand_tours(kept, routes, sample);
  prefer_straightest(kept, routes, sample);
  return kept;
}

double thinning(const Route& route, const std::vector<Route>& routes, const SearchSample& sample) {
  std::vector<const Route*> stiff;
  for (const Route& rival : routes) {
    if (rival.stiff) stiff.push_back(&rival);
  }
  return stiff.empty() ? kInfinity : std::ranges::min(thinnings(route, stiff, sample));
}

bool keeps_order(const Route& route, const Route& other) {
  return (!is_crowded(other) || other.crowding.share <= route.crowding.share) &&
         agreement(route, other) > kKeptOrder;
}

std::optional<std::size_t> settled_route(const std::vector<Route>& routes,
                                         const SearchSample& sample) {
  // Plain synthetic curves stay within all of these, and no set of cells in the corpus does.
  constexpr double kMostHarm = 2e-4;
  constexpr double kMostCorrelation = 0.12;
  constexpr double kMostThickness = 0.04;
  constexpr double kMostOutliers = 0.002;
  constexpr std::ptrdiff_t kFewestStarts = 3;
  const std::size_t best = by_score(routes)[0];
  const Route& route = routes[best];
  const auto reaches_it = [&](const Route& other) { return agreement(route, other) > kKeptOrder; };
  const bool settled =
      route.crowding.harm < kMostHarm &&
      std::ranges::count_if(routes, reaches_it) >= kFewestStarts &&
      real(route.estimate.inliers().size()) >= (1 - kMostOutliers) * real(sample.size()) &&
      serial_correlation(route.estimate) < kMostCorrelation &&
      thickness(route, route, sample.weights()) < kMostThickness * route.length() &&
      contenders(routes, sample)[0] == best;
  return settled ? std::optional(best) : std::nullopt;
}

std::optional<std::size_t> decisive_route(const std::vector<Route>& routes,
                                          const SearchSample& sample) {
  const std::vector<std::size_t> kept = contenders(routes, sample);
  if (routes[kept[0]].between_strands) return kept[0];
  // The same route at another smoothness may show more plainly that it is thin.
  for (const std::size_t k : kept) {
    const Route& route = routes[k];
    if (route.stiff) break;
    if (agreement(route, routes[kept[0]]) > kSameRoute &&
        thinning(route, routes, sample) >
            kLeastThinning + kThinningPerCrowding * route.crowding.share)
      return kept[0];
  }
  return std::nullopt;
}

std::vector<Vote> stiff_votes(const std::vector<Route>& routes, const SearchSample& sample) {
  std::vector<const Route*> voters;
  for (const std::size_t k : contenders(routes, sample)) {
    if (routes[k].stiff) voters.push_back(&routes[k]);
  }
  if (voters.empty()) return {};
  const std::vector<double> thinner = thinnings(*voters[0], voters, sample);
  std::vector<double> costs(voters.size(), kInfinity);
  for (std::size_t k = 0; k < voters.size(); ++k) {
    if (thinner[k] > kOutvotedThinning) continue;
    costs[k] = std::min(voters[k]->score, 1e6) +
               kVoteChargePerCrowding * voters[k]->crowding.share +
               kVoteChargePerLogLength * std::log(voters[k]->length());
  }
  const double least = std::ranges::min(costs);
  std::vector<Vote> votes;
  for (std::size_t k = 0; k < voters.size(); ++k) {
    if (costs[k] == kInfinity) continue;
    votes.push_back({static_cast<std::size_t>(voters[k] - routes.data()),
                     std::exp((least - costs[k]) / kVoteTemperature)});
  }
  return votes;
}

std::size_t most_central(const std::vector<Route>& routes, const std::vector<Vote>& votes) {
  std::vector<double> support(votes.size());
  for (std::size_t a = 0; a < votes.size(); ++a) {
    for (const Vote& vote : votes)
      support[a] += vote.weight * agreement(routes[votes[a].route], routes[vote.route]);
  }
  return votes[index_of_max(support)].route;
}

std::vector<Vote> tied_votes(const std::vector<Route>& routes, std::size_t chosen,
                             const SearchSample& sample) {
  const double margin = score_margin(sample);
  std::vector<Vote> votes = {{chosen, 1}};
  if (routes[chosen].between_strands) return votes;
  for (const std::size_t k : by_score(routes)) {
    const double behind = std::max(0.0, routes[k].score - routes[chosen].score);
    if (behind > 3 * margin) break;
    // Several starts that reach one route make it no likelier.
    const auto same = [&](const Vote& vote) { return same_route(routes[k], routes[vote.route]); };
    if (routes[k].length() < kNoTour * routes[chosen].length() && !is_crowded(routes[k]) &&
        !routes[k].miscut && k != chosen && std::ranges::none_of(votes, same))
      votes.push_back({k, std::exp(-behind / margin)});
  }
  return votes;
}

}  // namespace midline
