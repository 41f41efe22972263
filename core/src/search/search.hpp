#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "search/candidates.hpp"
#include "search/choice.hpp"

namespace midline {

/// The routes that were tried on a sample, and the one to take.
struct Choice {
  std::vector<Route> candidates;
  std::size_t chosen;
  /// Whether the rows single it out. If not, it is the one that best agrees with the others.
  bool decisive;
  /// The routes that are plausible, the chosen one among them.
  std::vector<Vote> votes;

  [[nodiscard]] const Route& route() const { return candidates[chosen]; }
};

/// A choice, with the sample that it was made on.
struct Search : Choice {
  SearchSample sample;
};

/// The votes as shares that add up to 1. They are evened out, since the choice among stiff routes
/// is less sure than its scores make it.
std::vector<Vote> plausible_routes(const Choice& choice);

/// Fits the starts on the sample, and chooses among the routes that they reach and those already
/// `known`. Where `closed` is empty, that is decided too.
Search search(SearchSample sample, const Problem& problem, Progress& progress,
              std::optional<bool> closed, std::vector<Route> known = {});

}  // namespace midline
