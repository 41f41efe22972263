#include "geometry/roughness.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "support/numeric.hpp"

namespace midline {
namespace {

/// The outward push on a bend fades out between these products of curvature and bandwidth. Holding
/// wider bends too, from 0.4 or 0.1, cut 2% more off the river of the corpus and lost sharp sines.
constexpr double kHeldFrom = 0.7;
constexpr double kHeldFully = 1.1;

/// The acceleration at a place, split along and across the velocity.
struct Motion {
  explicit Motion(std::size_t dimensions) : velocity(dimensions), across(dimensions) {}

  void measure(const Path& path, Place place) {
    path.velocity(place, velocity);
    path.acceleration(place, across);
    squared_speed = dot(velocity, velocity);
    along = squared_speed > 0 ? dot(across, velocity) / squared_speed : 0;
    add_scaled(across, -along, velocity);
    squared_across = dot(across, across);
  }

  /// Rounding must not bend a straight line, whose penalty may be infinite.
  [[nodiscard]] bool bends() const {
    return squared_speed > 0 && squared_across > 1e-22 * squared_speed;
  }

  [[nodiscard]] double curvature() const { return std::sqrt(squared_across) / squared_speed; }

  std::vector<double> velocity;
  std::vector<double> across;
  double squared_speed = 0;
  double squared_across = 0;
  double along = 0;
};

/// Calls `visit(place, motion, weight)` at each quadrature node where the path bends. The weights
/// integrate over arc length.
template <typename Visit>
void integrate(const Path& path, Visit visit) {
  Motion motion(path.dimensions());
  for (std::size_t piece = 0; piece < path.pieces(); ++piece) {
    for (std::size_t k = 0; k < kGaussNodes.size(); ++k) {
      const Place place = {piece, kGaussNodes[k]};
      motion.measure(path, place);
      if (motion.bends()) visit(place, motion, kGaussWeights[k] * std::sqrt(motion.squared_speed));
    }
  }
}

/// 0 up to `from`, rising evenly to 1 at `to`.
double ramp(double x, double from, double to) {
  return std::clamp((x - from) / (to - from), 0.0, 1.0);
}

}  // namespace

double roughness(const Path& path) {
  double total = 0;
  integrate(path, [&](Place place, const Motion& motion, double weight) {
    total += path.firmness(place.piece) * weight * square(motion.curvature());
  });
  return total;
}

double turning(const Path& path) {
  double total = 0;
  integrate(path, [&](Place, const Motion& motion, double weight) {
    total += weight * motion.curvature();
  });
  return total;
}

// At unit speed the variation is 2 g''.dg'' - 3 |g''|^2 g'.dg'. A smoother with fixed positions has
// only the first term, and pulls bends inwards. With 2 in place of the 3, an arc keeps its radius.
void add_roughness_gradient(const Path& path, double factor, std::span<double> gradient,
                            std::span<const double> bandwidths) {
  const std::size_t d = path.dimensions();
  const double even_speed = path.length() / real(2 * path.pieces());
  // A loop must turn this much.
  const double unavoidable = path.closed() ? 2 * std::numbers::pi / path.length() : 0;
  integrate(path, [&](Place place, const Motion& motion, double weight) {
    const auto [piece, tau] = place;
    weight *= path.firmness(piece);
    const double speed = std::sqrt(motion.squared_speed);
    double tension = 3;
    double unresolved = 0;
    if (!bandwidths.empty()) {
      const double tightness = bandwidths[piece] * (motion.curvature() - unavoidable);
      tension -= 3 * ramp(tightness, kHeldFrom, kHeldFully);
      // A few rows cannot hold a loop as a whole either.
      if (path.closed() && bandwidths[piece] > 0) tension = std::min(tension, 2.0);
      // Near a cusp the true gradient has no bound, and the fixed-position one stands in.
      unresolved = std::max(ramp(even_speed * motion.curvature(), 0.6, 1.2),
                            ramp(even_speed / speed, 1.25, 1.6));
    }
    const double exact = (1 - unresolved) * factor * weight / square(motion.squared_speed);
    const double plain = unresolved * factor * weight / (speed * cube(even_speed));
    tension *= motion.squared_across / motion.squared_speed;
    for (std::size_t j = 0; j < d; ++j) {
      const double across = motion.across[j];
      const double by_acceleration =
          2 * (exact * across + plain * (across + motion.along * motion.velocity[j]));
      const double by_velocity =
          -exact * (2 * motion.along * across + tension * motion.velocity[j]);
      double* out = &gradient[(piece * d + j) * 4];
      out[1] += by_velocity;
      out[2] += 2 * (tau * by_velocity + by_acceleration);
      out[3] += 3 * tau * (tau * by_velocity + 2 * by_acceleration);
    }
  });
}

double curvature(const Path& path, Place place) {
  Motion motion(path.dimensions());
  motion.measure(path, place);
  return motion.bends() ? motion.curvature() : 0;
}

double corner_turning(const Path& path) {
  double total = 0;
  std::vector<double> arriving(path.dimensions());
  std::vector<double> leaving(path.dimensions());
  for (std::size_t piece = path.closed() ? 0 : 1; piece < path.pieces(); ++piece) {
    path.tangent({(piece + path.pieces() - 1) % path.pieces(), 1}, arriving);
    path.tangent({piece, -1}, leaving);
    const double chord = std::sqrt(squared_distance(arriving, leaving));
    if (chord > 1e-9) total += 2 * std::asin(std::min(chord / 2, 1.0));
  }
  return total;
}

}  // namespace midline
