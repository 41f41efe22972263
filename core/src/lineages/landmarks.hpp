#pragma once

#include <cstddef>

#include "lineages/allotment.hpp"
#include "lineages/bundle.hpp"
#include "lineages/terrain.hpp"

namespace midline {

/// The positions at which the rows would have the curves of a bundle start, part and end.
struct Landmarks {
  const Terrain& terrain;
  const Bundle& bundle;
  const Allotment& allotment;

  /// At the outermost row of the root or of the leaf. Either may lie beyond the curve.
  [[nodiscard]] double start(std::size_t lineage) const { return -extent(lineage, false); }
  [[nodiscard]] double end(std::size_t lineage) const { return extent(lineage, true); }

  /// For each pair, as a Bundle takes them, from `origin` on. Lineages need `lead` to draw apart.
  /// With `opposite`, those that part at the root share nothing.
  [[nodiscard]] Matrix forks(double origin, double lead, bool opposite) const;

 private:
  [[nodiscard]] double extent(std::size_t lineage, bool leaf) const;
  [[nodiscard]] double position_of(std::size_t lineage, std::size_t stage, double share) const;
  [[nodiscard]] double fork(std::size_t a, std::size_t b, double lead) const;
};

}  // namespace midline
