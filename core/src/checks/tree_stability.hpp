#pragma once

#include <vector>

#include "midline/lineages.hpp"
#include "search/clusters/arrangement.hpp"

namespace midline {

/// How far the trees of the resamples agree with the one that was chosen.
struct Stability {
  /// As in Lineages.
  std::vector<PlausibleTree> plausible;
  /// Of the agreement, over all the resamples. NaN for none.
  double mean;
  /// For each cluster by its own number, the share of the resamples that give it another parent and
  /// have other lineages: other leaves, other forks, or much of the order changed.
  std::vector<double> upsets;
  /// The weight of the rows in each of `Clusters::groups`.
  std::vector<double> sizes;
};

Stability stability_of(const Arrangement& arrangement, const Clusters& clusters,
                       const LineageOptions& options);

}  // namespace midline
