#include "geometry/roughness.hpp"

#include <cmath>
#include <vector>

#include "support/numeric.hpp"

namespace midline {
namespace {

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

  std::vector<double> velocity;
  std::vector<double> across;
  double squared_speed = 0;
  double squared_across = 0;
  double along = 0;
};

}  // namespace

double roughness(const Path& path, std::span<double> gradient, double factor) {
  const std::size_t d = path.dimensions();
  Motion motion(d);
  double total = 0;
  for (std::size_t piece = 0; piece < path.pieces(); ++piece) {
    for (std::size_t k = 0; k < kGaussNodes.size(); ++k) {
      const double tau = kGaussNodes[k];
      motion.measure(path, {piece, tau});
      if (!motion.bends()) continue;
      const double weight =
          kGaussWeights[k] / (motion.squared_speed * std::sqrt(motion.squared_speed));
      total += weight * motion.squared_across;
      if (gradient.empty()) continue;

      // The term in the velocity is what a smoother with fixed positions leaves out. Without it,
      // bends are pulled inwards.
      const double tension = 3 * motion.squared_across / motion.squared_speed;
      for (std::size_t j = 0; j < d; ++j) {
        const double by_acceleration = factor * weight * 2 * motion.across[j];
        const double by_velocity =
            -motion.along * by_acceleration - factor * weight * tension * motion.velocity[j];
        double* out = &gradient[(piece * d + j) * 4];
        out[1] += by_velocity;
        out[2] += 2 * (tau * by_velocity + by_acceleration);
        out[3] += 3 * tau * (tau * by_velocity + 2 * by_acceleration);
      }
    }
  }
  return total;
}

double curvature(const Path& path, Place place) {
  Motion motion(path.dimensions());
  motion.measure(path, place);
  return motion.bends() ? std::sqrt(motion.squared_across) / motion.squared_speed : 0;
}

bool has_corner(const Path& path) {
  std::vector<double> arriving(path.dimensions());
  std::vector<double> leaving(path.dimensions());
  for (std::size_t piece = path.closed() ? 0 : 1; piece < path.pieces(); ++piece) {
    path.tangent({(piece + path.pieces() - 1) % path.pieces(), 1}, arriving);
    path.tangent({piece, -1}, leaving);
    if (squared_distance(arriving, leaving) > 1e-18) return true;
  }
  return false;
}

}  // namespace midline
