#pragma once

#include <span>
#include <vector>

#include "geometry/path.hpp"
#include "geometry/simd/kernels.hpp"
#include "model/ends.hpp"
#include "model/loss.hpp"

namespace midline {

/// All that one step needs to know of the rows. Sums over parts of the rows add up.
struct Sums {
  Sums() = default;
  explicit Sums(const Path& path)
      : powers(path.pieces() * 8), moments(path.pieces() * path.dimensions() * 4) {}

  /// See Kernels::accumulate. The weights include those of the loss.
  std::vector<double> powers;
  std::vector<double> moments;
  EndCounts ends;
  /// Weighted sums of 1, of the loss, and of the squared distance.
  double weight = 0;
  double loss = 0;
  double squares = 0;

  void merge(const Sums& other);

  /// Adds projected rows. Those of weight 0 or NaN distance are passed over. It spoils `residuals`.
  void add(const Path& path, const EndRule& rule, std::span<const Foot> feet,
           std::span<double> residuals, std::span<const double> weights,
           std::span<const double> cutoffs);
};

}  // namespace midline
