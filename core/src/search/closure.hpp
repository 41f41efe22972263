#pragma once

#include <vector>

#include "search/route.hpp"

namespace midline {

/// Whether the ends of an open route lie no farther apart than its rows leave gaps elsewhere.
bool ends_meet(const Route& open, const SearchSample& sample);

/// Whether the rows run all the way round `loop`, and about a hole. `best` is the best of the
/// `open` candidates.
bool is_loop(const Route& loop, const Route& best, const std::vector<Route>& open,
             const SearchSample& sample);

}  // namespace midline
