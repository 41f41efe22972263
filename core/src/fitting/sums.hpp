#pragma once

#include <span>
#include <vector>

#include "fitting/ends.hpp"
#include "geometry/path.hpp"
#include "simd/kernels.hpp"

namespace midline {

/// The robust loss is the squared distance up to the cutoff. Its slope then falls evenly, to
/// nothing at this many times the squared cutoff. It is concave in the squared distance, so
/// reweighted least squares never raises it.
inline constexpr double kLossLevelsOff = 2.25;

struct Pull {
  double loss;
  /// The derivative of the loss with respect to the squared distance.
  double weight;
};

inline Pull robust_pull(double squared_distance, double cutoff) {
  const double limit = cutoff * cutoff;
  if (squared_distance <= limit) return {squared_distance, 1};
  const double taper = (kLossLevelsOff - 1) * limit;
  const double excess = std::min(squared_distance - limit, taper);
  return {limit + excess * (1 - excess / (2 * taper)), 1 - excess / taper};
}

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
