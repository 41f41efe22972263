#pragma once

#include "midline/fit.hpp"
#include "search/final_descent.hpp"

namespace midline {

/// The outcome as users get it: facing the promised way, with its cutoffs, its warnings and the
/// findings that the drawn rows show. It lacks the projection of all the rows.
Fit assess(const Outcome& outcome, const Search& free, const Problem& problem);

}  // namespace midline
