#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/blocks.hpp"
#include "midline/matrix.hpp"
#include "support/workers.hpp"

namespace midline {

/// Distinct rows that stand for a cluster.
struct Group {
  Matrix points;
  /// How often each occurs, but less for those that stray far from the rest.
  std::vector<double> weights;

  [[nodiscard]] std::size_t size() const { return points.rows(); }
  [[nodiscard]] std::vector<double> centre() const;
};

/// Lowers the weights of stray rows, so that a few that are mislabelled neither move their cluster
/// nor make it seem wide.
Group make_group(Matrix points, std::vector<double> copies);

/// About as many complete rows from each cluster, or all of a small one, in `frame`. Row order
/// plays no part.
std::vector<Group> draw_groups(const Rows& rows, const Frame& frame,
                               std::span<const std::int32_t> labels, std::size_t clusters,
                               std::uint64_t seed, const Workers& workers);

}  // namespace midline
