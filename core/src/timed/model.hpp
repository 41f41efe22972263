#pragma once

#include <array>
#include <cstdint>

#include "midline/bootstrap.hpp"
#include "timed/excerpt.hpp"
#include "timed/held.hpp"

namespace midline {

/// All that makes a timed curve, so that it can be made again from other weights or smoothness.
struct TimedModel {
  /// Their weights include those of the loss.
  Held held;
  std::size_t spans = 0;
  double penalty = 0;
  /// How far an open curve goes straight on before its first point and after its last.
  std::array<double, 2> beyond{};
  /// Where a loop starts.
  Place origin{};

  [[nodiscard]] Curve curve(const Spline& spline, const Frame& frame) const;
  /// The line through the points as they might have been, with other passes and other noise.
  [[nodiscard]] Spline resampled(const Problem& problem, std::size_t replicate) const;
};

/// The rows where they lie on a curve that was fitted without their times.
TimedModel model_of(const Fit& fit, const Excerpt& excerpt, const Problem& problem);

/// Positions on a curve much like the one for which the stretches were found. `offset` and `slope`
/// map its positions to that one's, and the result is mapped too.
std::vector<double> positions_within(const Replicate& other, MatrixView points,
                                     std::span<const Stretch> stretches);

/// Brings other curves to the scale of a fit, by where the excerpt's rows lie on both.
class Aligner {
 public:
  Aligner(const Curve& curve, const Excerpt& excerpt);

  /// The other curve with its map, and the agreement of the two orders.
  [[nodiscard]] std::pair<Replicate, double> operator()(const Curve& other) const;

 private:
  Curve curve_;
  Matrix points_;
  std::vector<Stretch> stretches_;
  std::vector<double> positions_;
};

}  // namespace midline
