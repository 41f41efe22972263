#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "data/eigen.hpp"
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
  /// The standard error of a gap.
  [[nodiscard]] double gap_error(std::size_t a, std::size_t b) const;
  /// How many standard deviations a point lies from a cluster.
  [[nodiscard]] double deviations(Point point, std::size_t cluster) const;
  /// The usual standard deviation of a cluster across its length. It is positive.
  [[nodiscard]] double thickness() const { return thickness_; }
  /// Rows in these coordinates.
  [[nodiscard]] Matrix entered(const Matrix& points) const { return product(points, turn_); }

 private:
  Matrix turn_;
  Matrix centres_;
  std::vector<Matrix> covariances_;
  std::vector<BandedFactor> factors_;
  std::vector<double> sizes_;
  Matrix apart_;
  Matrix reach_;  // from the row's cluster towards the column's
  double thickness_ = 0;
};

}  // namespace midline
