#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "data/sample.hpp"
#include "fitting/trial.hpp"

namespace midline {

/// A sample of equal weights in which the rare rows have a fair say.
struct Rebalanced {
  Sample sample;
  /// The rare rows come first.
  std::size_t rare_rows;
  /// The weight in the data that each rare row stands for.
  double rare_weight;
  /// So rare that they had no say in the first search.
  bool unheard;
};

/// A stretch with a thousandth of the rows, or a thin tail beside a blob that has nearly all of
/// them, hardly counts in an even sample. Rare rows are those that `trial` leaves far off, or that
/// lie where it has very few. Empty if there are too few of them to trace a stretch.
std::optional<Rebalanced> rebalance(const Sample& pool, Trial& trial, const Arena& on_pool,
                                    std::uint64_t seed);

/// Whether `second` has found a stretch of curve in the rare rows that `first` missed. It has not
/// if they are scattered outliers, or a far clump. Both must have been judged on the sample.
bool traces_rare_rows(Trial& first, Trial& second, const Rebalanced& balanced, const Arena& arena);

}  // namespace midline
