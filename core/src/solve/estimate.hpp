#pragma once

#include <optional>
#include <span>
#include <vector>

#include "midline/fit.hpp"
#include "model/tube.hpp"
#include "solve/objective.hpp"
#include "solve/smoothness.hpp"
#include "solve/update.hpp"

namespace midline {

/// A start gets at most this many degrees of freedom for each vertex. Set on benchmarks/shapes.py.
inline constexpr double kDfPerVertex = 0.4;

/// What a curve is fitted to, and under which rules.
struct Setting {
  const Matrix& points;
  std::span<const double> weights;
  Loss loss;
  const Pins& pins;
  Workers workers{};
  /// Whether to keep each step for an observer.
  bool recording = false;
  double radius = bounding_radius(points, pins);
  /// For a tree. See place_rows.
  std::span<const std::size_t> groups{};
};

/// A curve, with all that the rows of a setting say of it. Steps from one estimate to the next are
/// cheap and unchecked, and the scale of the loss follows them. The descent that never raises the
/// criterion comes later.
struct Estimate {
  Estimate(Shape curve, Smoothness amount, const Setting& setting);

  [[nodiscard]] const Path& path() const { return shape.path(); }
  [[nodiscard]] double penalty() const { return smoothness.penalty(shape, sums); }
  /// The length over which a penalty smooths, where the rows lie as thickly as on average.
  [[nodiscard]] double bandwidth(double penalty) const;
  [[nodiscard]] bool inlier(std::size_t row) const {
    return placed.feet[row].squared_distance <= square(cutoffs[row]);
  }
  /// In their order along the curve.
  [[nodiscard]] std::vector<std::size_t> inliers() const;
  /// The median distance of the rows.
  [[nodiscard]] double width() const;
  /// How far each row's own value moves the curve at its foot. They add up to the df.
  [[nodiscard]] std::vector<double> leverages(const Setting& setting) const;

  Shape shape;
  Smoothness smoothness;
  Placement placed;
  Tube tube;
  std::vector<double> cutoffs;
  Sums sums;
  /// The steps that led here and that an observer has yet to see.
  std::vector<Path> trail;
};

/// The scale of the loss as it is about this estimate, to be kept while the curve moves.
inline LossScale frozen_scale(const Estimate& estimate, Loss loss) {
  return {estimate.shape.index, loss == Loss::kRobust ? estimate.tube : Tube::boundless()};
}

/// The polyline, smoothed with enough freedom to keep its route and too little to chase each
/// vertex. Empty if it has no length.
std::optional<Estimate> from_polyline(const Matrix& vertices, bool closed, const Setting& setting);

Estimate stepped(const Estimate& from, const Setting& setting, int count = 1);

/// One step, to another amount of smoothing. Only Update::Kind::kSmooth is safe however much
/// smoother that is.
Estimate resmoothed(const Estimate& from, Smoothness amount, const Setting& setting,
                    Update::Kind kind = Update::Kind::kHeld);

}  // namespace midline
