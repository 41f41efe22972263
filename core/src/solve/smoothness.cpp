#include "solve/smoothness.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace midline {
namespace {

constexpr std::size_t kFewestSpans = 16;

double bandwidths(double df, bool closed) { return kBandwidthsPerDf * (closed ? df : df - 1); }

}  // namespace

std::size_t Smoothness::spans(const Path& path, double weight, std::size_t rows) const {
  double count = bandwidths(value, path.closed());
  if (form == Form::kPenalty) count = std::pow(weight * cube(path.length()) / value, 0.25);
  // Under a bandwidth of several lengths, no bend could be told from rounding.
  const bool straight = form == Form::kDf ? value <= 2 : count < 0.2;
  if (straight && !path.closed()) return 1;
  return std::max(kFewestSpans, cell(count + 1, std::min(most_spans, 4 * rows)));
}

double Smoothness::penalty(const Shape& shape, const Sums& sums) const {
  if (form == Form::kPenalty) return value;
  if (shape.straight()) return kInfinity;
  if (form == Form::kDf)
    return Smoother::penalty_for(value, shape.spline, shape.length(), sums.powers);
  return sums.weight * cube(shape.length()) /
         square(square(bandwidths(value, shape.spline.closed)));
}

// A circle of radius R under bandwidth b settles at R (1 + (b / R)^4 / 2).
double least_loop_df(double length, double swelling) {
  const double radius = length / (2 * std::numbers::pi);
  const double allowed = std::clamp(swelling / radius, 0.002, 0.05);
  return 2 * std::numbers::pi / kBandwidthsPerDf / std::pow(2 * allowed, 0.25);
}

}  // namespace midline
