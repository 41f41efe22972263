#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "data/groups.hpp"
#include "midline/matrix.hpp"
#include "support/banded.hpp"
#include "support/numeric.hpp"

namespace midline {

/// Where clusters lie and how far they spread. A direction in which they are all wide, such as the
/// cell cycle's, counts for less in these coordinates. None is ever singular.
class Layout {
 public:
  /// No group may be empty.
  explicit Layout(std::span<const Group> clusters);

  [[nodiscard]] std::size_t size() const { return centres_.rows(); }
  [[nodiscard]] Point centre(std::size_t cluster) const { return centres_[cluster]; }
  /// The distance between two centres.
  [[nodiscard]] double apart(std::size_t a, std::size_t b) const { return apart_[a][b]; }
  /// What is left of that between the clusters' edges: 0 where they touch, and less if they
  /// overlap.
  [[nodiscard]] double gap(std::size_t a, std::size_t b) const {
    return apart_[a][b] - (reach_[a][b] + reach_[b][a]);
  }
  /// The same, or the gap across the direction that best tells the two apart if that is wider. Long
  /// clusters may overlap along the line of their centres without coming near each other.
  [[nodiscard]] double widest_gap(std::size_t a, std::size_t b) const;
  /// The edge of a cluster that faces away from another.
  [[nodiscard]] std::vector<double> far_side(std::size_t cluster, std::size_t other) const;
  /// How many standard deviations a point lies from the nearest cluster, beyond those that chance
  /// would give it. It was worked out from the centre of the cluster `source`.
  [[nodiscard]] double clearance(Point point, std::size_t source) const;

 private:
  Matrix centres_;
  std::vector<Matrix> covariances_;
  std::vector<BandedFactor> factors_;
  std::vector<double> columns_per_row_;
  Matrix apart_;
  Matrix reach_;  // from the row's cluster towards the column's
};

}  // namespace midline
