#pragma once

#include <array>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include "geometry/spline.hpp"
#include "support/banded.hpp"

namespace midline {

/// The smoother averages over a bandwidth of (penalty / weight per length)^(1/4). On evenly spread
/// rows each degree of freedom takes this many bandwidths of the curve.
inline constexpr double kBandwidthsPerDf = 2 * std::numbers::sqrt2;

/// The points that the ends of an open curve must equal. Either may be empty. Every trunk of a
/// tree has the same start.
struct Pins {
  std::vector<double> start;
  std::vector<double> end;
};

/// How far a row's own value moves the fit at its foot, for each unit of its weight.
class Leverage {
 public:
  Leverage() = default;
  explicit Leverage(std::vector<std::array<double, 7>> by_span) : by_span_(std::move(by_span)) {}

  [[nodiscard]] double at(Place place) const;
  /// The sum over the rows that gave these `powers`: the degrees of freedom.
  [[nodiscard]] double trace(std::span<const double> powers) const;

 private:
  std::vector<std::array<double, 7>> by_span_;
};

/// Penalised least squares in a spline's basis, with the rows' places held fixed. All that it needs
/// of the rows is their `powers`: for each span, the sums of weight * tau^k for k from 0 to 7.
/// One factorisation serves every column.
class Smoother {
 public:
  /// The penalty is on squared second derivatives with respect to arc length, for a curve of this
  /// length and even speed. An infinite one, or a single span, leaves only straight lines.
  Smoother(const Spline& basis, double length, std::span<const double> powers, double penalty);

  /// The penalty under which the trace is `df`, or as near to it as these rows allow.
  static double penalty_for(double df, const Spline& basis, double length,
                            std::span<const double> powers);

  [[nodiscard]] Leverage leverage() const;
  /// The length over which each span is smoothed. It is longer where the rows are sparse.
  [[nodiscard]] std::vector<double> bandwidths(double penalty) const;

  /// Replaces each column of `right`, with a row for each coefficient, by the solution for it.
  void solve(Matrix& right) const { factor_.solve(right); }
  /// The least costly addition to `change` after which `spline` + `change` meets the pins.
  void meet_pins(const Spline& spline, const Pins& pins, Matrix& change) const;
  /// Adds to `right` the pull of the penalty on `spline`, with its parametrisation held fixed.
  void add_penalty_pull(const Spline& spline, Matrix& right) const;

 private:
  [[nodiscard]] double firmness(std::size_t span) const {
    return basis_.skeleton ? basis_.skeleton->firmness[span] : 1;
  }
  [[nodiscard]] Banded system(std::span<const double> powers) const;

  Spline basis_;  // with no columns
  std::size_t spans_;
  double stiffness_;  // the penalty, for derivatives with respect to the knot number
  BandedFactor factor_;
};

/// Turns sums against 1, tau, tau^2, tau^3 on each span into sums against each B-spline.
Matrix in_basis(const Spline& basis, std::span<const double> moments);

}  // namespace midline
