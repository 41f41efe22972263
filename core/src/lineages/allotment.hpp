#pragma once

#include <vector>

#include "geometry/placement.hpp"
#include "lineages/bundle.hpp"
#include "lineages/terrain.hpp"
#include "model/tube.hpp"

namespace midline {

/// The rows of a terrain, shared out among the curves of a bundle.
struct Allotment {
  /// For one lineage's candidates.
  struct Share {
    Placement placed;
    /// From the rows that lie no nearer to another lineage.
    Tube tube;
    std::vector<double> cutoffs;
    std::vector<double> memberships;
  };

  std::vector<Share> lineages;
  /// See TreeData.
  double blur = 0;
};

Allotment allot(const Terrain& terrain, const Bundle& bundle, const Workers& workers);

}  // namespace midline
