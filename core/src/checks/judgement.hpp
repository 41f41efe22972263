#pragma once

#include <optional>
#include <vector>

#include "geometry/placement.hpp"
#include "midline/finding.hpp"
#include "model/tube.hpp"
#include "search/search.hpp"

namespace midline {

/// A curve to be judged, in the problem's frame.
struct Judged {
  const Path& path;
  double penalty;
  Stop stop;
  /// Of the problem's drawn rows.
  const Placement& placed;
  const Tube& tube;
};

struct Judgement {
  /// All but `outliers`, which needs every row.
  std::vector<Finding> findings;
  Verdict verdict;
};

/// The search that a fit makes when it is given no starts. It may draw more of the problem's rows.
Search free_search(Problem& problem);

/// The finding `no_curve`, for rows that have not been searched.
std::optional<Finding> shapeless(const Problem& problem);

/// Judges a curve against the routes of a search that had all the automatic starts.
Judgement judge(const Judged& curve, const Search& free, const Problem& problem);

}  // namespace midline
