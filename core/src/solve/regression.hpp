#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "solve/smoother.hpp"
#include "support/numeric.hpp"

namespace midline {

/// Points whose places along a curve are known.
struct Observations {
  Matrix points;
  std::vector<double> weights;
  /// From 0 to `length`.
  std::vector<double> at;
  double length = 0;
  bool closed = false;
  /// Each may be the mean of several rows. These are how many independent rows there are in all,
  /// and their weighted squared distances from their means.
  double rows = 0;
  double within = 0;

  [[nodiscard]] std::size_t size() const { return at.size(); }
  [[nodiscard]] Place place(std::size_t i, std::size_t spans) const {
    const double x = at[i] / length * real(spans);
    const std::size_t span = cell(x, spans);
    return {span, 2 * (x - real(span)) - 1};
  }
  void add(Point point, double weight, double position) {
    points.append(point);
    weights.push_back(weight);
    at.push_back(position);
  }
};

struct Regression {
  Spline spline;
  double penalty;
  double df;
  /// The penalty times the integral of the squared second derivative.
  double bending;
  /// The weighted squared distances of the rows from their places, unless there are pins.
  double squares;
};

/// The smoothing spline through observations, on one basis and under any penalty.
class Regressor {
 public:
  /// `weights` stands in for their own.
  Regressor(const Observations& given, std::span<const double> weights, std::size_t spans);

  [[nodiscard]] std::size_t spans() const { return basis_.spans(); }
  [[nodiscard]] Regression solve(double penalty, const Pins& pins = {}) const;
  [[nodiscard]] double penalty_for(double df) const;

 private:
  Spline basis_;
  double length_;
  std::vector<double> powers_;
  Matrix right_;
  double total_squares_;
};

/// Generalised cross-validation: an estimate of the squared error at a new row, to within a factor.
double prediction_error(const Regression& fitted, double rows);

/// The spline with the least of that.
Regression cross_validated(const Observations& given);

}  // namespace midline
