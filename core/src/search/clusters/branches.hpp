#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "midline/matrix.hpp"
#include "search/clusters/contacts.hpp"
#include "support/workers.hpp"

namespace midline {

/// Rows between two forks, or from a fork to a tip.
struct Branch {
  /// In order of depth.
  std::vector<std::size_t> rows;
  std::vector<std::size_t> children;
};

/// How a cloud branches, as seen from one of its rows.
struct Branching {
  /// Each row's distance from the root, along the neighbour graph.
  std::vector<double> depth;
  /// The last one holds the root.
  std::vector<Branch> branches;
};

/// The rows beyond some depth fall into connected parts, which join as that depth comes down. Two
/// that are large and long enough when they join are branches. It makes no random choice.
Branching find_branches(const Matrix& points, std::size_t root, const Workers& workers);

/// The cluster that holds most of a branch's last rows, if it ends in a tip.
std::optional<std::size_t> tip_holder(const Branch& branch, const Branching& branching,
                                      const Stacked& rows);

}  // namespace midline
