#pragma once

#include <optional>
#include <vector>

#include "search/progress.hpp"
#include "search/route.hpp"
#include "search/starts.hpp"

namespace midline {

/// What every step of a search needs.
struct Context {
  const Problem& problem;
  const SearchSample& sample;
  Progress& progress;
};

/// Each of these returns the routes that it is given, and more.

/// A few steps from each start. Where `like` is given, they are smoothed as it is.
std::vector<Route> with_starts(std::vector<Route> routes, const std::vector<Recipe>& starts,
                               const Context& context, std::optional<Smoothness> like = {});

/// Ever finer starts, for as long as the best route needs nearly as much freedom as the next would
/// have. All are tried where the rows' neighbours lie in line, or the residuals have structure.
std::vector<Route> with_finer_starts(std::vector<Route> routes, const Context& context);

/// The leaders at their best smoothness, and variations on the best of all. A thick cloud is spared
/// this, as it would only improve tours.
std::vector<Route> with_variations(std::vector<Route> routes, const Context& context);

/// The middle of the best route, if that is a tour of two strands.
std::vector<Route> with_middle(std::vector<Route> routes, const Context& context);

/// Each open contender again, held as stiff as the stiff starts, so that their orders can be
/// compared at equal freedom.
std::vector<Route> with_stiffened(std::vector<Route> routes, const Context& context);

/// The route at its best smoothness, on wide rungs.
Route tuned(const Route& route, const SearchSample& sample, const Workers& workers = {});

}  // namespace midline
