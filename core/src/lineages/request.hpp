#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "lineages/topology.hpp"
#include "midline/lineages.hpp"

namespace midline {

/// Refuses options that contradict each other or the number of rows.
void check_options(const LineageOptions& options, std::size_t rows);

/// The root and the ends that the options name, as places in `present`: the clusters that have
/// rows.
Terminals find_terminals(const LineageOptions& options, std::span<const std::size_t> present);

inline std::string quoted(const std::string& label) { return '"' + label + '"'; }

/// Some of the labels, quoted, with commas between.
std::string listed(const std::vector<std::string>& labels, std::span<const std::size_t> which);

}  // namespace midline
