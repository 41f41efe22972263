#pragma once

#include <string>
#include <vector>

#include "search/search.hpp"

namespace midline {

/// A candidate in the problem's frame, free of the sample that it was found on.
struct Finalist {
  std::string name;
  Shape shape;
  Smoothness smoothness;
  double df;
  double score;
  bool tuned;
  bool converged = false;
};

inline Finalist finalist(const Route& route, const SearchSample& sample) {
  return {route.name,
          sample.lift(route.estimate.shape),
          route.estimate.smoothness,
          route.df,
          route.score,
          route.tuned};
}

/// `winner`, then the candidates that were not chosen, by score.
inline std::vector<Finalist> led_by(Finalist winner, const Search& found) {
  std::vector<Finalist> finalists = {std::move(winner)};
  for (const std::size_t k : by_score(found.candidates)) {
    if (k != found.chosen) finalists.push_back(finalist(found.candidates[k], found.sample));
  }
  return finalists;
}

}  // namespace midline
