#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/groups.hpp"
#include "midline/lineages.hpp"
#include "search/clusters/topology.hpp"
#include "search/problem.hpp"

namespace midline {

/// The clusters that lineages run through: those that were given, each in one place, or else found.
struct Clusters {
  /// These four are as in `Lineages`, and have every cluster.
  std::vector<std::string> labels;
  std::vector<std::size_t> sources;
  std::vector<std::int32_t> relabelled;
  Matrix centres;
  /// The numbers of those whose rows are strewn among the others'.
  std::vector<std::size_t> scattered;

  /// The rest is about those that may be in a tree: their numbers, and their rows.
  std::vector<std::size_t> numbers;
  std::vector<Group> groups;
  Components space;
  Terminals terminals;
  /// If rows name the root, how many are in each. They may call for more roots than the first.
  std::vector<double> root_votes;
  /// See `cluster_times`.
  std::vector<double> times;

  /// Each row's cluster.
  [[nodiscard]] std::span<const std::int32_t> of_rows(const LineageOptions& options) const {
    return relabelled.empty() ? options.clusters : relabelled;
  }
};

/// Throws InputError for roots or ends that are not among them.
Clusters gather_clusters(const Problem& problem, const Rows& rows, const LineageOptions& options);

}  // namespace midline
