#pragma once

#include "search/search.hpp"

namespace midline {

/// Searches again on more rows, for as long as they show a filament that the route has not traced.
/// That may take another read, after which `problem` holds the larger draw.
Search follow_detail(Search found, Problem& problem, Progress& progress);

}  // namespace midline
