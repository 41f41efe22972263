#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "solve/smoother.hpp"
#include "trends/column.hpp"
#include "trends/rows.hpp"

namespace midline {

/// Where a share of the domain falls among evenly spaced knots.
Place place_among(std::size_t spans, double share);

/// One feature's trend, in the units of the column that was smoothed.
struct Trend {
  std::vector<double> coefficients;
  double explained = 0;
  double amplitude = 0;
  /// As a share of the domain.
  double peak = 0;
};

/// The penalised spline of any feature against these rows' positions. It factorises once.
class TrendSmoother {
 public:
  TrendSmoother(const PlacedRows& rows, double df);

  [[nodiscard]] std::size_t coefficients() const { return basis_.coefficients.rows(); }
  [[nodiscard]] double df() const { return smoother_.leverage().trace(powers_); }
  /// For a rescaled column that is not constant.
  [[nodiscard]] Trend smooth(Column column) const;

 private:
  struct Row {
    Place place;
    double weight;
  };
  /// The least and greatest tau of a span's rows.
  struct Reach {
    double from = 2;
    double to = -2;
  };

  static std::vector<Row> place_rows(const PlacedRows& rows, std::size_t spans);
  static std::vector<double> powers_of(const std::vector<Row>& rows, std::size_t spans);
  void find_extremes(const Spline& spline, Trend& trend) const;

  Spline basis_;
  std::vector<Row> rows_;
  std::vector<double> powers_;
  Smoother smoother_;
  std::vector<Reach> reach_;
  double total_weight_;
};

}  // namespace midline
