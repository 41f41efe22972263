#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/blocks.hpp"
#include "data/components.hpp"
#include "midline/matrix.hpp"
#include "support/workers.hpp"

namespace midline {

/// Distinct rows that stand for a cluster.
struct Group {
  /// None has a missing value.
  Matrix points;
  /// The weight of each with its copies, where a usual row has 1, but less for those that stray
  /// far from the rest. None is 0.
  std::vector<double> weights;
  /// Where values are missing, the rows as they were drawn. Otherwise empty.
  Sample observed{};

  [[nodiscard]] std::size_t size() const { return points.rows(); }
  [[nodiscard]] std::vector<double> centre() const;
};

/// Lowers the weights of stray rows, so that a few that are mislabelled neither move their cluster
/// nor make it seem wide.
Group make_group(Matrix points, std::vector<double> copies);

/// About as many rows from each cluster, or all of a small one, in `frame`, with chances in
/// proportion to weight. Row order plays no part. Rows that are dropped or weigh 0 are absent.
std::vector<Group> draw_groups(const Rows& rows, const Frame& frame,
                               std::span<const std::int32_t> labels, std::size_t clusters,
                               std::uint64_t seed, const Workers& workers);

/// The same groups in the coordinates of `space`.
std::vector<Group> reduced(std::span<const Group> groups, const Components& space);

/// The rows in order of their distance from `centre`. Choices made in that order survive a shift, a
/// rescaling or a rotation of the data, all of which change the order of drawing.
std::vector<std::size_t> by_radius(const Matrix& points, std::span<const double> centre);

/// The rows of some groups with their missing values, one group after another.
struct Strata {
  Sample sample;
  /// The row at which each group begins, and then the number of rows.
  std::vector<std::size_t> begins;
};

/// A group's weights are divided by the root of its size, so that a rare stage holds a curve beside
/// a common one. Each row is drawn in to `spread` times its distance from its group's centre.
Strata stratified(std::span<const Group> groups, double spread);

}  // namespace midline
