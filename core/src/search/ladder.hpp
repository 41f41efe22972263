#pragma once

#include <functional>

#include "search/route.hpp"

namespace midline {

/// Says whether a rung may take the place of the route that the ladder began with.
using Admits = std::function<bool(const Route& rung)>;

/// The route at the amount of smoothing with the best score. Rungs differ in df by `ratio`, and
/// each starts from the curve of the last, for as long as the score improves.
Route climbed(const Route& route, const SearchSample& sample, double ratio, const Admits& admits,
              const Workers& workers = {});

/// The same on close rungs, each of which must keep the route's order.
Route fine_tuned(const Route& route, const SearchSample& sample, const Workers& workers);

/// The criterion does not charge for length, so in a thick cloud a descent can creep on until an
/// end has hooked round. This is `route`, stiffened until a descent from it keeps the order of
/// `anchor`.
Route held_in_order(Route route, const Route& anchor, const SearchSample& sample,
                    const Workers& workers);

}  // namespace midline
