#pragma once

#include <cstddef>
#include <vector>

#include "midline/lineages.hpp"
#include "search/clusters/clusters.hpp"

// What the rows' times say of a tree over clusters.

namespace midline {

/// The earliest rows, to stand as the root. With given clusters, those of the earliest cluster.
/// Throws InputError unless there are two distinct times.
std::vector<std::size_t> earliest_rows(const LineageOptions& options, std::size_t rows);

/// For each of `Clusters::groups`, the mean rank of its rows' times, from 0 to 1. NaN if it has no
/// times, and empty if none has.
std::vector<double> cluster_times(const Clusters& clusters, const LineageOptions& options);

}  // namespace midline
