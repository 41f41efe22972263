#pragma once

#include <optional>

#include "checks/subject.hpp"
#include "midline/diagnose.hpp"
#include "search/search.hpp"

namespace midline {

/// Fills the tables of `diagnosis`, and adds start_sensitive and smoothing_sensitive where they
/// hold. `found` is the search at any smoothness, whose choice a fit at the wrong one may be far
/// from. With `blame_start`, losing to it counts as start_sensitive.
void check_refits(const Subject& subject, const Search& found, const Fitted& fitted,
                  bool blame_start, Diagnosis& diagnosis);

std::optional<Finding> tied_projections(const Subject& subject);
std::optional<Finding> single_point_bend(const Subject& subject);
std::optional<Finding> branching(const Subject& subject, const SearchSample& sample);
std::optional<Finding> no_curve(const Search& free);

}  // namespace midline
