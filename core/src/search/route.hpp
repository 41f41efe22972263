#pragma once

#include <string>

#include "geometry/comparison.hpp"
#include "search/crowding.hpp"
#include "search/search_sample.hpp"
#include "solve/estimate.hpp"

namespace midline {

/// A way through the sample, and how well it describes the rows.
struct Route {
  /// That of the start it grew from.
  std::string name;
  Estimate estimate;
  double df;
  double negative_log_likelihood;
  /// That, plus charges for its degrees of freedom and its crowding. Lower is better.
  double score;
  Crowding crowding;
  Order order;
  /// Whether it is open where its ends meet, and instead crosses a wider gap elsewhere.
  bool miscut;
  /// Whether other amounts of smoothing were tried on it.
  bool tuned = false;
  /// Whether it was held to so few degrees of freedom that it cannot tour the cloud.
  bool stiff = false;
  /// Whether it was drawn midway between two strands, which the longer routes only tour.
  bool between_strands = false;

  [[nodiscard]] const Path& path() const { return estimate.path(); }
  [[nodiscard]] double length() const { return path().length(); }
  [[nodiscard]] bool closed() const { return path().closed(); }
};

Route judged(std::string name, Estimate estimate, const SearchSample& sample);

/// Their indices, the best first.
std::vector<std::size_t> by_score(const std::vector<Route>& routes);

/// From 0 for unrelated orders of the rows to 1 for the same order.
inline double agreement(const Route& a, const Route& b) { return a.order.agreement(b.order); }

/// Whether two routes pass the same rows in the same order, with no stretch out of place.
bool same_route(const Route& a, const Route& b);

}  // namespace midline
