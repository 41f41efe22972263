#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "midline/matrix.hpp"

namespace midline {

/// The permutation test itself, for features in which a few values outweigh the rest. The
/// statistic is then too lumpy for any smooth law. Only those few values need to be moved, so it is
/// quick. Every feature gets the same random numbers, so its answer does not depend on the others.
class Shuffles {
 public:
  static constexpr std::size_t kCount = 2'048;
  static constexpr std::size_t kMostMoved = 20;

  struct Moved {
    std::uint32_t stratum;
    double value;
  };

  Shuffles() = default;
  /// For each stratum, a fair sample of its rows' entries in the contrasts.
  explicit Shuffles(std::vector<Matrix> decks);

  /// The share of shuffles whose scores have these `squares` or more. The values stay in their
  /// strata, and the other values add normal noise, whose covariance has this Cholesky factor.
  [[nodiscard]] double chance(double squares, std::span<const Moved> moved,
                              const Matrix& noise) const;

 private:
  std::vector<Matrix> decks_;
  Matrix normal_;
};

}  // namespace midline
