#pragma once

#include <optional>
#include <span>
#include <vector>

#include "data/components.hpp"
#include "data/frame.hpp"
#include "data/groups.hpp"
#include "search/clusters/topology.hpp"
#include "midline/curve.hpp"

namespace midline {

struct FittedCurves {
  std::vector<Curve> curves;
  std::vector<double> df;
  double blur = 0;
};

/// A curve for each route. The smoothness is chosen in `space`, unless `df` is given. The groups
/// are in `frame`.
FittedCurves fit_curves(std::span<const Group> groups, const std::vector<ClusterPath>& routes,
                        const Components& space, const Frame& frame, std::optional<double> df,
                        const Workers& workers);

}  // namespace midline
