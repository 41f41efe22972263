#pragma once

#include <span>

#include "search/search_sample.hpp"

namespace midline {

/// A row is crowded when another part of the curve is not much farther from it than its own foot
/// is: the next strand of a fold, or the far side of a tight bend. Between the strands of a real
/// filament lies a valley with few rows. A tour of a thick cloud has rows all the way across.
struct Crowding {
  /// The share of the rows that are crowded. A row that is as near to the other part counts in
  /// full, and one that is less near counts for less.
  double share = 0;
  /// The same, with each row counted by the share of the rows that lie between its two places.
  double harm = 0;
};

/// Each row is taken as if it had been left out of the fit.
Crowding measure_crowding(const Estimate& estimate, const SearchSample& sample,
                          std::span<const double> leverage);

/// The share of the curve's length where a distant part of it is nearer than a few times the step
/// between the rows there. Crowding misses that where the curve runs right through sparse rows.
double share_of_leaps(const Estimate& estimate);

}  // namespace midline
