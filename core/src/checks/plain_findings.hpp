#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "geometry/placement.hpp"
#include "midline/finding.hpp"
#include "midline/tree.hpp"
#include "model/tube.hpp"
#include "search/problem.hpp"

namespace midline {

/// The findings that need only the drawn rows' placement on the curve: not_converged, root_inside,
/// loop, gap and unequal_scales.
std::vector<Finding> plain_findings(const Problem& problem, const Path& path,
                                    const Placement& placed, const Tube& tube, Stop stop);

/// Those that make sense for lineages: not_converged, unequal_scales and outliers. `rows` are all
/// the problem's rows on the tree.
std::vector<Finding> plain_findings(const Problem& problem, const Tree& tree,
                                    const Assignment& rows, Stop stop);

/// The warning that the df asked for was not met, if it was not. A loop may have been `raised`.
std::optional<std::string> unmet_df(const FitOptions& options, double df, bool raised = false);

/// tied_projections, where it is so common that a glance at a few rows shows it. It lists no rows.
std::optional<Finding> many_ties(const Sample& drawn, const Path& path, const Placement& placed);

/// Adds the finding `outliers`, if there are more of them or farther ones than noise would give.
/// If `rows` are only a sample, it gives their share and lists none.
void add_outliers(std::vector<Finding>& findings, const Curve& curve, const Projection& rows,
                  std::span<const double> weights, bool sampled = false);

}  // namespace midline
