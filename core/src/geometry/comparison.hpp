#pragma once

#include <span>
#include <vector>

#include "geometry/segment_index.hpp"

namespace midline {

/// The distance to `to` from each of `count` evenly spaced points of `from`.
std::vector<double> distances_along(const Path& from, const SegmentIndex& to,
                                    std::size_t count = 200);

/// The mean distance between two curves, in the worse direction.
double mean_separation(const SegmentIndex& a, const SegmentIndex& b);

/// The two points at which the ends of an open path come nearest to meeting. Each is tried against
/// the last stretch before the other, as the two may overlap.
Matrix mouth(const Path& path);

/// The order in which a curve puts some rows. Tied rows share their mean rank.
class Order {
 public:
  Order(std::span<const double> positions, bool closed);

  /// From 0 for unrelated orders to 1 for the same order in either direction: Spearman's
  /// correlation. Between two loops it is the length of the mean of the ranks' differences taken as
  /// angles, which no choice of origin changes.
  [[nodiscard]] double agreement(const Order& other) const;
  /// Each row's, from 0 to 1.
  [[nodiscard]] std::span<const double> ranks() const { return ranks_; }

 private:
  std::vector<double> ranks_;
  std::vector<double> cosines_;
  std::vector<double> sines_;
  double variance_ = 0;
};

}  // namespace midline
