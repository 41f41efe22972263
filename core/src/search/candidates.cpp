#include "search/candidates.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "search/choice.hpp"
#include "search/fold.hpp"
#include "search/ladder.hpp"
#include "search/polylines.hpp"
#include "search/reconnect.hpp"
#include "search/thickness.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

/// A start is judged after this many steps, and a stiff one, which has farther to go, after twice
/// as many.
constexpr int kSteps = 2;
/// A loop needs this many more degrees of freedom to be as stiff as an open curve. With 2, loops
/// through the corpus's cell cycles swell and lose 0.01 of their order.
constexpr double kMoreForALoop = 3;

Estimate held_to(double df, const Estimate& from, const Setting& setting) {
  const Smoothness amount{Smoothness::Form::kNominalDf,
                          df + (from.path().closed() ? kMoreForALoop : 0)};
  return stepped(resmoothed(from, amount, setting, Update::Kind::kSmooth), setting, 2 * kSteps);
}

std::optional<Route> fit_start(const Recipe& start, const SearchSample& sample,
                               std::optional<Smoothness> like) {
  const Setting setting = sample.setting();
  std::optional<Estimate> estimate = from_polyline(start.vertices(), start.closed, setting);
  if (!estimate) return std::nullopt;
  if (sample.points().cols() == 1) like = Smoothness::straight();
  if (like) estimate = resmoothed(*estimate, *like, setting);
  const bool stiff = start.stiff_df > 0;
  Route route = judged(start.name + sample.suffix,
                       stiff && !like ? held_to(start.stiff_df, *estimate, setting)
                                      : stepped(*estimate, setting, kSteps),
                       sample);
  route.stiff = stiff;
  return route;
}

void add(std::vector<Route>& routes, Route route, const Context& context) {
  context.progress.catch_up(route.name, route.estimate, &context.sample.space);
  routes.push_back(std::move(route));
}

/// The best two routes by score, and the best two by likelihood alone. Those may only be charged
/// for freedom that they do not need.
std::vector<std::size_t> leaders(const std::vector<Route>& routes,
                                 std::vector<std::size_t> ranked) {
  constexpr double kWithinReach = 0.1;
  const double worst = routes[ranked[0]].negative_log_likelihood + kWithinReach;
  std::vector<std::size_t> chosen;
  for (const std::size_t most : {2U, 4U}) {
    for (const std::size_t k : ranked) {
      const auto same = [&](std::size_t other) { return same_route(routes[k], routes[other]); };
      if (chosen.size() < most && !routes[k].stiff && routes[k].negative_log_likelihood <= worst &&
          std::ranges::count(chosen, k) == 0 && std::ranges::none_of(chosen, same))
        chosen.push_back(k);
    }
    std::ranges::stable_sort(ranked, {},
                             [&](std::size_t k) { return routes[k].negative_log_likelihood; });
  }
  return chosen;
}

std::vector<Route> with_tuned(std::vector<Route> routes, const std::vector<std::size_t>& which,
                              const Context& context) {
  std::vector<Route> better = context.problem.workers.map(
      which.size(), [&](std::size_t k) { return tuned(routes[which[k]], context.sample); });
  for (std::size_t k = 0; k < which.size(); ++k) {
    context.progress.catch_up(better[k].name, better[k].estimate, &context.sample.space);
    routes[which[k]] = std::move(better[k]);
  }
  return routes;
}

/// The route cut at its sharpest bends and joined afresh. `made` starts have had this name.
std::vector<Recipe> rejoined_starts(const Route& route, const Pins& pins, int made) {
  constexpr std::size_t kUsualCuts = 8;
  constexpr double kDfPerCut = 3;
  std::vector<Recipe> starts;
  for (std::size_t cuts = 1; cuts <= 4 * kUsualCuts; cuts *= 2) {
    if (cuts > kUsualCuts && kDfPerCut * real(cuts) > route.df) break;
    if (const auto vertices = reconnected(route.path(), route.df, cuts)) {
      starts.push_back({"perturbed-rejoined-" + std::to_string(++made), route.closed(),
                        [joined = joined_to_pins(*vertices, pins)] { return joined; }});
    }
  }
  return starts;
}

}  // namespace

Route tuned(const Route& route, const SearchSample& sample, const Workers& workers) {
  constexpr double kWideRung = 1.45;
  return climbed(
      route, sample, kWideRung, [](const Route& rung) { return !is_crowded(rung); }, workers);
}

std::vector<Route> with_starts(std::vector<Route> routes, const std::vector<Recipe>& starts,
                               const Context& context, std::optional<Smoothness> like) {
  const auto fit = [&](std::size_t k) { return fit_start(starts[k], context.sample, like); };
  for (std::optional<Route>& route : context.problem.workers.map(starts.size(), fit)) {
    if (route) add(routes, std::move(*route), context);
  }
  return routes;
}

std::vector<Route> with_finer_starts(std::vector<Route> routes, const Context& context) {
  /// A start gets 0.4 df for each vertex, and the vertices double from one to the next.
  constexpr double kDfThatCallsForAVertex = 0.12;
  const SearchSample& sample = context.sample;
  if (!context.problem.tries("clusters")) return routes;
  const double growth = neighbour_growth(sample.neighbours);
  const bool in_line =
      growth > kInLine || sample.size() > kSearchRows ||
      (growth > kSheet &&
       serial_correlation(routes[contenders(routes, sample)[0]].estimate) > kStructured);
  std::vector<Recipe> due;
  for (const Level& level :
       finer_starts(sample, routes[0].closed(), context.problem.options.seed)) {
    if (!in_line) {
      routes = with_starts(std::move(routes), std::exchange(due, {}), context);
      if (routes[contenders(routes, sample)[0]].df < kDfThatCallsForAVertex * level.vertices) break;
    }
    due.insert(due.end(), level.starts.begin(), level.starts.end());
  }
  return with_starts(std::move(routes), due, context);
}

std::vector<Route> with_variations(std::vector<Route> routes, const Context& context) {
  // Tuning has not been seen to bring a route from below this thinning to a decisive one.
  constexpr double kWorthImproving = 1.3;
  constexpr int kMostRounds = 8;
  const SearchSample& sample = context.sample;
  const std::vector<std::size_t> ranked = contenders(routes, sample);
  if (thinning(routes[ranked[0]], routes, sample) < kWorthImproving) return routes;
  const std::vector<std::size_t> first = leaders(routes, ranked);
  routes = with_tuned(std::move(routes), first, context);
  if (!context.problem.tries("perturbed")) return routes;

  std::size_t best = contenders(routes, sample)[0];
  for (int round = 0, made = 0; round < kMostRounds; ++round) {
    const std::vector<Recipe> starts =
        round == 0 ? perturbed_starts(routes[best], sample, context.problem.options.seed)
                   : rejoined_starts(routes[best], sample.pins, made);
    made += round == 0 ? 0 : static_cast<int>(starts.size());
    const std::size_t known = routes.size();
    const Smoothness like = routes[best].estimate.smoothness;
    routes = with_starts(std::move(routes), starts, context, like);
    const std::size_t last = std::exchange(best, contenders(routes, sample)[0]);
    routes[best].tuned = routes[best].tuned || best >= known;
    if (best >= known && !same_route(routes[best], routes[last])) {
      routes = with_tuned(std::move(routes), {best}, context);
    } else if (round > 0) {
      break;
    }
  }
  return routes;
}

std::vector<Route> with_middle(std::vector<Route> routes, const Context& context) {
  const Route& best = routes[contenders(routes, context.sample)[0]];
  if (!context.problem.tries("perturbed")) return routes;
  const std::optional<Matrix> middle = folded(best, context.sample);
  if (!middle) return routes;
  const Recipe start{"perturbed-folded", false,
                     [&] { return joined_to_pins(*middle, context.sample.pins); }};
  const Smoothness like{Smoothness::Form::kNominalDf, 2 + best.estimate.smoothness.value / 4};
  for (Route& route : with_starts({}, {start}, context, like)) {
    route.between_strands = true;
    routes.push_back(std::move(route));
  }
  return routes;
}

// For a loop, the ellipse in the first two components is the one to beat: stiffened tours of the
// corpus's cell cycles took its mean order from 0.43 to 0.34.
std::vector<Route> with_stiffened(std::vector<Route> routes, const Context& context) {
  constexpr std::array kStiffDfs = {4.0, 3.25};
  constexpr double kAlreadyStiff = 3.6;
  const SearchSample& sample = context.sample;
  std::vector<std::size_t> flexible = contenders(routes, sample);
  std::erase_if(flexible, [&](std::size_t k) {
    return routes[k].stiff || routes[k].closed() || routes[k].df < kAlreadyStiff;
  });
  const auto stiffen = [&](std::size_t k) {
    const Route& from = routes[flexible[k]];
    std::vector<Route> found;
    for (const double df : kStiffDfs) {
      Estimate held = held_to(df, (found.empty() ? from : found.back()).estimate, sample.setting());
      found.push_back(judged(from.name + "-df" + brief(df), std::move(held), sample));
      found.back().stiff = true;
    }
    return found;
  };
  for (std::vector<Route>& found : context.problem.workers.map(flexible.size(), stiffen)) {
    for (Route& route : found) add(routes, std::move(route), context);
  }
  return routes;
}

}  // namespace midline
