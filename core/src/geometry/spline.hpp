#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "geometry/path.hpp"
#include "midline/matrix.hpp"
#include "support/banded.hpp"

namespace midline {

/// The four cubic B-splines that are not zero on a span, as polynomials in tau.
inline constexpr std::array<std::array<double, 4>, 4> kBasis = {{
    {1.0 / 48, -3.0 / 48, 3.0 / 48, -1.0 / 48},
    {23.0 / 48, -15.0 / 48, -3.0 / 48, 3.0 / 48},
    {23.0 / 48, 15.0 / 48, -3.0 / 48, -3.0 / 48},
    {1.0 / 48, 3.0 / 48, 3.0 / 48, 1.0 / 48},
}};

/// A cubic B-spline on evenly spaced knots: the form in which open curves, loops and trees are
/// fitted. They differ only in the coefficients on which each span rests.
struct Spline {
  /// Span k rests on rows k to k + 3, which wrap round when the curve is closed.
  Matrix coefficients;
  bool closed = false;
  /// Says instead where the spans of a tree rest.
  std::shared_ptr<const Skeleton> skeleton{};

  [[nodiscard]] std::size_t spans() const {
    return skeleton ? skeleton->rows.size() : coefficients.rows() - (closed ? 0 : 3);
  }
  [[nodiscard]] std::size_t row(std::size_t span, std::size_t k) const {
    if (skeleton) return skeleton->rows[span][k];
    return span + k < coefficients.rows() ? span + k : span + k - coefficients.rows();
  }
  /// Zeros, with an entry for each two coefficients that share a span.
  [[nodiscard]] Banded band() const {
    return skeleton ? Banded(skeleton->parents, 3) : Banded(coefficients.rows(), 3, closed);
  }
  /// The same skeleton on other coefficients.
  [[nodiscard]] Spline with(Matrix other) const { return {std::move(other), closed, skeleton}; }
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
