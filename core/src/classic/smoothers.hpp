#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "classic/ordered.hpp"
#include "classic/smooth_spline.hpp"

namespace midline::classic {

void check_smoother(const Smoother& smoother, MatrixView x);

/// The columns smoothed against lambda, less the centre. A spline is evaluated only where asked.
class Smooth {
 public:
  /// `x` is what `rows` was read from. `rows` must stay as it is while this lasts.
  Smooth(const Ordered& rows, MatrixView x, const Smoother& smoother, const Workers& workers,
         std::vector<std::string>& warnings);

  /// Only for a SmoothSpline.
  [[nodiscard]] const SplineCurve& spline() const { return spline_; }
  /// One vertex for each row.
  [[nodiscard]] Matrix vertices(const Workers& workers) const;
  /// The polyline through those, at `count` even steps of lambda.
  [[nodiscard]] Matrix approximation(std::size_t count) const;

 private:
  [[nodiscard]] std::vector<double> mean_at(double lambda) const;

  std::span<const double> lambda_;
  SplineCurve spline_;
  Matrix values_;
};

}  // namespace midline::classic
