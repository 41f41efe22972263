#include "search/search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/closure.hpp"
#include "support/require.hpp"

namespace midline {
namespace {

Choice singled_out(std::vector<Route> routes, std::size_t chosen, bool decisive,
                   const SearchSample& sample) {
  std::vector<Vote> votes = tied_votes(routes, chosen, sample);
  return {std::move(routes), chosen, decisive, std::move(votes)};
}

/// The choice among the routes of the first starts, if they settle it, or else among those of all.
Choice choose_route(std::vector<Route> routes, const Starts& starts, const Context& context) {
  const SearchSample& sample = context.sample;
  if (const auto settled = routes.empty() ? std::nullopt : settled_route(routes, sample)) {
    routes[*settled] = tuned(routes[*settled], sample, context.problem.workers);
    return singled_out(std::move(routes), *settled, true, sample);
  }
  routes = with_starts(std::move(routes), starts.further, context);
  require(!routes.empty(), "no start has any length among these rows. Try other starts.");
  routes = with_variations(with_finer_starts(std::move(routes), context), context);
  routes = with_middle(std::move(routes), context);
  if (const auto decisive = decisive_route(routes, sample))
    return singled_out(std::move(routes), *decisive, true, sample);
  routes = with_stiffened(std::move(routes), context);
  std::vector<Vote> votes = stiff_votes(routes, sample);
  const std::size_t chosen =
      votes.empty() ? contenders(routes, sample)[0] : most_central(routes, votes);
  if (votes.empty()) return singled_out(std::move(routes), chosen, false, sample);
  return {std::move(routes), chosen, false, std::move(votes)};
}

/// The choice among loops, if the rows form one. Most open data are spared that search, as the ends
/// of their best route do not meet. With `only_if_settled`, it stops after the first starts.
std::optional<Choice> choose_loop(const std::vector<Route>& open, bool only_if_settled,
                                  const Context& context) {
  const SearchSample& sample = context.sample;
  if (open.empty()) return std::nullopt;
  const Route& best = open[contenders(open, sample)[0]];
  if (!ends_meet(best, sample)) return std::nullopt;
  Starts starts = propose_starts(context.problem, sample, true);
  starts.first.push_back(closed_start(best));
  std::vector<Route> loops = with_starts({}, starts.first, context);
  if (loops.empty() || (only_if_settled && !settled_route(loops, sample))) return std::nullopt;
  Choice loop = choose_route(std::move(loops), starts, context);
  if (!is_loop(loop.route(), best, open, sample)) return std::nullopt;
  return loop;
}

Choice choose(std::optional<bool> closed, std::vector<Route> known, const Context& context) {
  const Starts starts = propose_starts(context.problem, context.sample, closed.value_or(false));
  // Four starts keep two or four threads busy, and on a plain curve they already agree.
  const auto enough =
      static_cast<std::ptrdiff_t>(std::min(context.problem.given.size() + 4, starts.first.size()));
  std::vector<Route> routes =
      with_starts(std::move(known), {starts.first.begin(), starts.first.begin() + enough}, context);
  if (routes.empty() || !settled_route(routes, context.sample))
    routes = with_starts(std::move(routes), {starts.first.begin() + enough, starts.first.end()},
                         context);
  if (closed) return choose_route(std::move(routes), starts, context);
  if (std::optional<Choice> loop = choose_loop(routes, true, context)) return std::move(*loop);
  Choice open = choose_route(std::move(routes), starts, context);
  return choose_loop(open.candidates, false, context).value_or(std::move(open));
}

}  // namespace

std::vector<Vote> plausible_routes(const Choice& choice) {
  std::vector<Vote> votes = choice.votes;
  double total = 0;
  for (Vote& vote : votes)
    total += vote.weight = choice.decisive ? vote.weight : std::sqrt(vote.weight);
  for (Vote& vote : votes) vote.weight /= total;
  return votes;
}

Search search(SearchSample sample, const Problem& problem, Progress& progress,
              std::optional<bool> closed, std::vector<Route> known) {
  Choice choice = choose(closed, std::move(known), {problem, sample, progress});
  return {std::move(choice), std::move(sample)};
}

}  // namespace midline
