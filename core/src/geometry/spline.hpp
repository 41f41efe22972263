#pragma once

#include <array>
#include <cstddef>

#include "geometry/path.hpp"
#include "midline/matrix.hpp"

namespace midline {

/// The four cubic B-splines that are not zero on a span, as polynomials in tau.
inline constexpr std::array<std::array<double, 4>, 4> kBasis = {{
    {1.0 / 48, -3.0 / 48, 3.0 / 48, -1.0 / 48},
    {23.0 / 48, -15.0 / 48, -3.0 / 48, 3.0 / 48},
    {23.0 / 48, 15.0 / 48, -3.0 / 48, -3.0 / 48},
    {1.0 / 48, 3.0 / 48, 3.0 / 48, 1.0 / 48},
}};

/// A cubic B-spline curve on evenly spaced knots: the form in which curves are fitted.
struct Spline {
  /// Span k rests on rows k to k + 3, which wrap round when the curve is closed.
  Matrix coefficients;
  bool closed = false;

  [[nodiscard]] std::size_t spans() const { return coefficients.rows() - (closed ? 0 : 3); }
  [[nodiscard]] std::size_t row(std::size_t span, std::size_t k) const {
    return span + k < coefficients.rows() ? span + k : span + k - coefficients.rows();
  }
  [[nodiscard]] Path path() const;
};

/// The straight line between two points, as a single span.
Spline line_between(std::span<const double> from, std::span<const double> to);

/// The spline of nearly unit speed through evenly spaced points of `path`, between two positions.
/// These may lie beyond the ends of an open path, which is then continued straight.
Spline resample(const Path& path, std::size_t spans, double from, double to);

inline Spline resample(const Path& path, std::size_t spans) {
  return resample(path, spans, 0, path.length());
}

}  // namespace midline
