#pragma once

#include <optional>
#include <vector>

#include "search/finalist.hpp"
#include "search/search.hpp"

namespace midline {

/// A stretch with a thousandth of the rows, or a thin tail beside a blob that has nearly all of
/// them, hardly counts in an even sample. Where `best` leaves such rows far off or passes very few,
/// this searches again with them given a fair say. It returns the finalists of that search if its
/// choice traces them, which it cannot do for scattered outliers or one far clump.
std::optional<std::vector<Finalist>> follow_rare_rows(const Finalist& best, const Search& found,
                                                      const Problem& problem, Progress& progress);

}  // namespace midline
