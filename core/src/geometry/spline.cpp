#include "geometry/spline.hpp"

#include <utility>
#include <vector>

#include "support/banded.hpp"
#include "support/memory.hpp"
#include "support/numeric.hpp"

namespace midline {

Path Spline::path() const {
  const std::size_t d = coefficients.cols();
  std::vector<double> pieces = filled(spans() * d * 4);
  double* out = pieces.data();
  for (std::size_t span = 0; span < spans(); ++span) {
    for (std::size_t j = 0; j < d; ++j, out += 4) {
      // The basis sums to one, so working relative to one coefficient keeps the digits of the
      // shape.
      const double origin = coefficients[row(span, 1)][j];
      for (std::size_t k = 0; k < 4; ++k) {
        const double offset = coefficients[row(span, k)][j] - origin;
        for (std::size_t power = 0; power < 4; ++power) out[power] += kBasis[k][power] * offset;
      }
      out[0] += origin;
    }
  }
  return {std::move(pieces), d, closed, skeleton};
}

Spline line_between(std::span<const double> from, std::span<const double> to) {
  Spline line{Matrix(4, from.size())};
  for (std::size_t k = 0; k < 4; ++k) {
    for (std::size_t j = 0; j < from.size(); ++j)
      line.coefficients[k][j] = from[j] + (real(k) - 1) * (to[j] - from[j]);
  }
  return line;
}

// A knot's point is (1, 4, 1) / 6 of three coefficients. An open spline also matches the tangent
// at each end, which gives the coefficient outside that end.
Spline resample(const Path& path, std::size_t spans, double from, double to) {
  const bool closed = path.closed();
  const std::size_t knots = closed ? spans : spans + 1;
  const double step = (to - from) / real(spans);
  Banded system(knots, 1, closed);
  Matrix inner(knots, path.dimensions());
  for (std::size_t k = 0; k < knots; ++k) {
    assign(inner[k], path.extended_point(from + real(k) * step));
    system(k, k) = 4.0 / 6;
    if (k < spans) system(k, k + 1) = 1.0 / 6;
  }
  std::vector<double> leaving(path.dimensions());
  std::vector<double> arriving(path.dimensions());
  if (!closed) {
    path.tangent(path.place(from), leaving);
    path.tangent(path.place(to), arriving);
    add_scaled(inner[0], step / 3, leaving);
    add_scaled(inner[spans], -step / 3, arriving);
    for (const std::size_t end : {std::size_t{0}, spans}) {
      system(end, end) = 2.0 / 6;
      scale_by(inner[end], 0.5);
    }
  }
  BandedFactor(std::move(system)).solve(inner);

  Spline spline{Matrix(closed ? spans : spans + 3, path.dimensions()), closed};
  for (std::size_t k = 0; k < knots; ++k) assign(spline.coefficients[spline.row(k, 1)], inner[k]);
  if (!closed) {
    assign(spline.coefficients[0], inner[1]);
    add_scaled(spline.coefficients[0], -2 * step, leaving);
    assign(spline.coefficients[spans + 2], inner[spans - 1]);
    add_scaled(spline.coefficients[spans + 2], 2 * step, arriving);
  }
  return spline;
}

}  // namespace midline
