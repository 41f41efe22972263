#pragma once

#include <optional>

#include "diagnostics/subject.hpp"
#include "fitting/search.hpp"
#include "midline/diagnose.hpp"

namespace midline {

/// Fills the tables of `diagnosis`, and adds start_sensitive and smoothing_sensitive where they
/// hold. `best` is the winner on the field at any smoothness, which a fit at the wrong one may be
/// far from. With `blame_start`, losing to it counts as start_sensitive.
void check_refits(const Subject& subject, const Field& field, const Trial& best,
                  const Fitted& fitted, bool blame_start, Diagnosis& diagnosis);

std::optional<Finding> tied_projections(const Subject& subject);
std::optional<Finding> single_point_bend(const Subject& subject);
std::optional<Finding> branching(const Subject& subject, const Field& field);
std::optional<Finding> no_curve(const Field& field, const Trial& best);

}  // namespace midline
