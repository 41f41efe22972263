#pragma once

#include <optional>

#include "midline/finding.hpp"
#include "search/search.hpp"

namespace midline {

/// Whether the rows have a side arm that the chosen route cannot follow. It lists a sample of the
/// arm's rows.
std::optional<Finding> branching(const Search& found, const Problem& problem);

}  // namespace midline
