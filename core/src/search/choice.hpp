#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "search/route.hpp"

// The score rewards a curve for modelling the cloud's density. On a thin filament that is the right
// curve. In a thick cloud it is a tour, which gains so much that no charge would stop it. So the
// score decides only among routes that the rows resolve.

namespace midline {

/// The thinning that overrules the stiff routes, and how much more each unit of crowding asks for.
/// Tours of cells thin by up to 1.4 with no crowding and 2.2 with 0.03. True routes thin by 1.8 or
/// more with none (a bent loop beside wide noise), and by 4 to 10 with 0.02 to 0.05.
inline constexpr double kLeastThinning = 1.4;

/// Whether so many rows lie between its strands that a route only tours the cloud.
bool is_crowded(const Route& route);

/// The routes that tour neither the cloud nor its parallel strands, the best first. If all do, the
/// best is still given.
std::vector<std::size_t> contenders(const std::vector<Route>& routes, const SearchSample& sample);

/// How much `route` thins the cloud beside the best of the stiff ones. Infinite if there are none.
double thinning(const Route& route, const std::vector<Route>& routes, const SearchSample& sample);

/// Whether `other` is the same route at another smoothness: it neither reorders nor crowds the
/// rows.
bool keeps_order(const Route& route, const Route& other);

/// The best route, if several starts have reached it and it leaves nothing to explain. No further
/// start could then do better.
std::optional<std::size_t> settled_route(const std::vector<Route>& routes,
                                         const SearchSample& sample);

/// The best contender, if it thins the cloud enough to overrule the stiff routes.
std::optional<std::size_t> decisive_route(const std::vector<Route>& routes,
                                          const SearchSample& sample);

/// Scores within this of each other are about the same: a few rows could reverse them.
inline double score_margin(const SearchSample& sample) {
  return 0.02 + 8 / sample.likelihood.effective_rows();
}

/// A route that may be the right one, and how likely that is beside the likeliest.
struct Vote {
  std::size_t route;
  double weight;
};

/// For the stiff contenders, where the rows single out no route.
std::vector<Vote> stiff_votes(const std::vector<Route>& routes, const SearchSample& sample);

/// For a route that the rows single out, and then for the others that score about as well.
std::vector<Vote> tied_votes(const std::vector<Route>& routes, std::size_t chosen,
                             const SearchSample& sample);

/// The route whose order agrees best with those voted for. Where the rows do not decide, that is
/// the choice with the least expected error.
std::size_t most_central(const std::vector<Route>& routes, const std::vector<Vote>& votes);

}  // namespace midline
