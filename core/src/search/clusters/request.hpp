#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "midline/lineages.hpp"
#include "search/clusters/clusters.hpp"
#include "support/text.hpp"

namespace midline {

/// Refuses options that contradict each other or the number of rows.
void check_options(const LineageOptions& options, std::size_t rows);

/// How many of the root's rows are in each of `clusters.groups`.
std::vector<double> root_votes(const LineageOptions& options, const Clusters& clusters);

/// The roots and the ends that the options name, as places in `clusters.groups`.
Terminals named_terminals(const LineageOptions& options, const Clusters& clusters);

/// Some of the labels, quoted, with commas between.
std::string listed(const std::vector<std::string>& labels, std::span<const std::size_t> which);

}  // namespace midline
