#pragma once

#include <cstddef>
#include <vector>

#include "geometry/path.hpp"

namespace midline {

/// Where a point of a sequence lies along a path.
struct Anchor {
  /// It counts on round a loop, lap after lap, and goes straight on beyond an open end.
  double position;
  double distance;
};

/// A path, as evenly spaced nodes against which sequences of points are matched.
class Guide {
 public:
  /// It has about as many nodes as are asked for, within bounds.
  Guide(const Path& path, double nodes);

  [[nodiscard]] double spacing() const { return spacing_; }

  /// The places, never going back, that keep nearest to these points in their order. A point that
  /// is farther than `tolerance` has no say, so a detour does not drag the others.
  [[nodiscard]] std::vector<Anchor> follow(const Matrix& points, double tolerance) const;

 private:
  [[nodiscard]] Anchor beside(std::size_t node, std::span<const double> point) const;

  Matrix nodes_;
  bool closed_;
  double spacing_;
};

}  // namespace midline
