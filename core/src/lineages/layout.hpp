#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "lineages/groups.hpp"
#include "midline/matrix.hpp"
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
  /// Whether a point lies within `slack` times some cluster's reach towards it.
  [[nodiscard]] bool covers(Point point, double slack) const;

 private:
  Matrix centres_;
  std::vector<Matrix> covariances_;
  Matrix apart_;
  Matrix reach_;  // from the row's cluster towards the column's
};

}  // namespace midline
