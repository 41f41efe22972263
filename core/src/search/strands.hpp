#pragma once

#include <cstddef>

#include "search/route.hpp"

namespace midline {

/// How a route runs beside a shorter one. Banks, lanes and batches are parallel strands, and the
/// curve belongs between them. They differ from the arms of a hairpin in that no rows lie on the
/// way from one to the next.
struct Strands {
  /// Whether the longer route crosses from one strand to another anywhere, with rows or without.
  bool changes = false;
  /// How well its stretches between crossings of empty space are copies of the shorter route: 2 for
  /// two whole strands, and 0 if the longer route is not a tour of strands at all.
  double copies = 0;
};

Strands compare_strands(const Route& tour, const Route& middle, const SearchSample& sample);

}  // namespace midline
