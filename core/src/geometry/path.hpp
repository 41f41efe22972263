#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "geometry/skeleton.hpp"
#include "midline/matrix.hpp"

namespace midline {

/// A point of a path: a piece, and the parameter within it, from -1 to 1.
struct Place {
  std::size_t piece = 0;
  double tau = -1;
};

/// Five-point Gauss-Legendre quadrature on [-1, 1].
inline constexpr std::array<double, 5> kGaussNodes = {-0.906179845938664, -0.5384693101056831, 0.0,
                                                      0.5384693101056831, 0.906179845938664};
inline constexpr std::array<double, 5> kGaussWeights = {0.23692688505618908, 0.47862867049936647,
                                                        0.5688888888888889, 0.47862867049936647,
                                                        0.23692688505618908};

/// Cubic pieces laid end to end: the one form in which splines and polylines are measured and
/// projected on. Each piece is a polynomial about its own middle, which keeps the digits of small
/// distances far from the origin. The pieces of a tree are listed one branch after another, and its
/// length and positions run through them all in that order.
class Path {
 public:
  /// `coefficients` holds, for each piece and each column, the factors of 1, tau, tau^2, tau^3.
  Path(std::vector<double> coefficients, std::size_t dimensions, bool closed,
       std::shared_ptr<const Skeleton> skeleton = {});

  /// From Bezier control points of degree 1 or 3. Pieces that are a single point are left out.
  static Path from_bezier(const Matrix& points, int degree, bool closed);
  /// Straight pieces through `vertices`, and back to the first when closed.
  static Path through(const Matrix& vertices, bool closed);

  [[nodiscard]] std::size_t pieces() const { return start_.size() - 1; }
  [[nodiscard]] std::size_t dimensions() const { return dimensions_; }
  [[nodiscard]] bool closed() const { return closed_; }
  /// Null unless it is a tree.
  [[nodiscard]] const Skeleton* skeleton() const { return skeleton_.get(); }
  [[nodiscard]] double firmness(std::size_t piece) const {
    return skeleton_ ? skeleton_->firmness[piece] : 1;
  }
  [[nodiscard]] double length() const { return start_.back(); }
  [[nodiscard]] std::span<const double> coefficients() const { return coefficients_; }
  /// Four for each column.
  [[nodiscard]] std::span<const double> coefficients(std::size_t piece) const {
    return {coefficients_.data() + piece * dimensions_ * 4, dimensions_ * 4};
  }

  [[nodiscard]] Place end() const { return {pieces() - 1, 1}; }
  /// Arc length from the start.
  [[nodiscard]] double position(Place place) const;
  /// The same, given what Gauss's rule makes of the length from the start of its piece.
  [[nodiscard]] double position(Place place, double by_rule) const {
    if (plain_[place.piece] == 0 || place.tau == 1) return position(place);
    return std::min(start_[place.piece] + by_rule, start_[place.piece + 1]);
  }
  /// As a polynomial in tau.
  [[nodiscard]] const std::array<double, 5>& squared_speed(std::size_t piece) const {
    return squared_speed_[piece];
  }
  /// No point of a piece is farther than this from its middle.
  [[nodiscard]] double reach(std::size_t piece) const;
  /// The same, assuming an even speed within the piece.
  [[nodiscard]] double rough_position(Place place) const {
    return start_[place.piece] +
           (place.tau + 1) / 2 * (start_[place.piece + 1] - start_[place.piece]);
  }
  /// The inverse of `position`, wrapped round a loop and clamped to an open path.
  [[nodiscard]] Place place(double position) const;

  /// The same for `rough_position`.
  [[nodiscard]] Place rough_place(double position) const;

  /// The point, and its first and second derivatives with respect to tau.
  void point(Place place, std::span<double> out) const;
  void velocity(Place place, std::span<double> out) const;
  void acceleration(Place place, std::span<double> out) const;
  void tangent(Place place, std::span<double> out) const;
  [[nodiscard]] double speed(Place place) const;

  /// The point at a position, going straight on beyond the ends of an open path.
  [[nodiscard]] std::vector<double> extended_point(double position) const;
  /// `count` points at even steps, from the start to the end (on a loop, to one step before it).
  [[nodiscard]] Matrix evenly_spaced(std::size_t count) const;

  /// These pieces as a path of their own.
  [[nodiscard]] Path along(const Run& run) const;
  /// For each piece of a tree, the arc length from the root to where it begins.
  [[nodiscard]] std::vector<double> depths() const;

  /// Appends to `points` the cubic Bezier control points of one piece from one tau to another,
  /// less the first when `points` already holds it.
  void append_bezier(std::size_t piece, double from, double to, Matrix& points) const;
  /// Cubic Bezier control points of the whole path.
  [[nodiscard]] Matrix bezier() const;

 private:
  [[nodiscard]] double length_within(Place place) const;
  [[nodiscard]] double wrapped(double position) const {
    return closed_ ? position - length() * std::floor(position / length()) : position;
  }

  std::vector<double> coefficients_;
  std::size_t dimensions_;
  bool closed_;
  std::shared_ptr<const Skeleton> skeleton_;
  std::vector<std::array<double, 5>> squared_speed_;  // a quartic in tau for each piece
  std::vector<std::uint8_t> plain_;                   // whether one rule gives a piece's lengths
  std::vector<double> start_;
};

}  // namespace midline
