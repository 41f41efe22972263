#pragma once

#include <optional>
#include <string>
#include <vector>

#include "search/finalist.hpp"

namespace midline {

/// The candidates at the smoothness that the user gave or else, for the chosen one, that the rows
/// support. The best comes first.
std::vector<Finalist> choose_smoothness(const Search& found, const Problem& problem,
                                        Progress& progress);

}  // namespace midline
