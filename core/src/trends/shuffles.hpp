#pragma once

#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

#include "trends/contrasts.hpp"
#include "trends/values.hpp"

namespace midline {

/// The permutation test itself, for features in which a few values outweigh the rest. The
/// statistic is then too lumpy for any smooth law. Only those few values need to be moved, so it is
/// quick. Every feature gets the same shuffles, so its answer does not depend on the others.
class Shuffles {
 public:
  static constexpr std::size_t kCount = 4'096;

  struct Tally {
    std::size_t drawn = 0;
    std::size_t as_large = 0;
  };

  explicit Shuffles(const Contrasts& contrasts) : contrasts_(contrasts) {}

  /// Counts shuffles in which the contrasts hold `share` of the squares or more. It stops early
  /// once that is clearly common.
  [[nodiscard]] Tally tally(const Values& values, double share) const;

 private:
  void draw() const;
  [[nodiscard]] double share_in(std::size_t shuffle, std::span<const double> moved,
                                double noise) const;

  const Contrasts& contrasts_;
  // Drawn when the first feature needs them.
  mutable std::once_flag drawn_;
  mutable std::vector<Contrasts::Row> rows_;
  mutable Matrix waves_;
  mutable Matrix noise_;
};

}  // namespace midline
