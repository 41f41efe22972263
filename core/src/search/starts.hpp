#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "search/route.hpp"
#include "search/search_sample.hpp"

// Recipes refer to the problem and the sample that they were made from.

namespace midline {

/// A start that is yet to be drawn, so that each can be drawn on the thread that fits it.
struct Recipe {
  std::string name;
  bool closed;
  std::function<Matrix()> vertices;
  /// The degrees of freedom that it is held to, or 0 if it gets what its route needs.
  double stiff_df = 0;
};

struct Starts {
  /// The user's own, and a few of different kinds. On a plain curve they are enough.
  std::vector<Recipe> first;
  std::vector<Recipe> further;
};

/// The starts of the families that the problem tries, with at most 60 vertices.
Starts propose_starts(const Problem& problem, const SearchSample& sample, bool closed);

/// Starts with about this many vertices.
struct Level {
  double vertices;
  std::vector<Recipe> starts;
};

/// Paths through ever more clusters, down to a few rows in each.
std::vector<Level> finer_starts(const SearchSample& sample, bool closed, std::uint64_t seed);

/// An open route with its ends joined.
Recipe closed_start(const Route& open);

/// Variations on a route.
std::vector<Recipe> perturbed_starts(const Route& route, const SearchSample& sample,
                                     std::uint64_t seed);

}  // namespace midline
