#pragma once

#include <cstddef>
#include <vector>

#include "data/components.hpp"
#include "lineages/allotment.hpp"
#include "lineages/bundle.hpp"
#include "lineages/landmarks.hpp"
#include "lineages/terrain.hpp"

namespace midline {

/// The lineages on their way from polylines through the clusters' centres to smooth curves. Each
/// step moves the ends and the forks, shares out the rows, and smooths.
class Growth {
 public:
  /// The terrain must outlive it. The polylines are smoothed as the longest would be by `df`.
  Growth(const Terrain& terrain, double df, const Workers& workers);
  /// The same curves among other rows, whose components `space` has.
  Growth(const Growth& from, const Terrain& terrain, const Components& space,
         const Workers& workers);

  void step(int count, const Workers& workers);
  /// Sets the bandwidth at which the longest lineage has `df`, or as near as its rows allow.
  void meet_df(double df);

  [[nodiscard]] const Bundle& bundle() const { return bundle_; }
  [[nodiscard]] const Allotment& allotment() const { return allotment_; }
  [[nodiscard]] double bandwidth() const { return bandwidth_; }
  [[nodiscard]] Landmarks landmarks() const { return {*terrain_, bundle_, allotment_}; }
  [[nodiscard]] double df(std::size_t lineage) const;

 private:
  [[nodiscard]] Bandwidths bandwidths() const;
  [[nodiscard]] Sums sums(std::size_t lineage) const;
  void lay_again(const Workers& workers);

  const Terrain* terrain_;
  std::vector<double> pin_;
  double bandwidth_ = 0;
  Bundle bundle_;
  Allotment allotment_;
};

}  // namespace midline
