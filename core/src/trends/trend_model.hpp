#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "solve/smoother.hpp"
#include "trends/column.hpp"
#include "trends/design.hpp"
#include "trends/rows.hpp"

namespace midline {

inline constexpr std::size_t kGridSteps = 100;

/// Where a share of the domain falls among evenly spaced knots.
Place place_among(std::size_t spans, double share);

/// One feature's trend, in the units of the column that was smoothed.
struct Trend {
  std::vector<double> coefficients;
  /// At each step of the grid, and at its end.
  std::vector<double> errors{};
  double explained = 0;
  double amplitude = 0;
  /// As a share of the domain.
  double peak = 0;
};

/// The penalised spline of any feature against these rows' positions, beside the covariates. It
/// factorises once.
class TrendModel {
 public:
  /// Trends are given at the covariates' means over the rows `all`, so that sides can be compared.
  TrendModel(const PlacedRows& rows, double df, const TrendOptions& options,
             std::span<const std::size_t> all);

  [[nodiscard]] std::size_t coefficients() const { return basis_.coefficients.rows(); }
  [[nodiscard]] double df() const { return df_; }
  [[nodiscard]] double error_df() const { return error_df_; }
  /// For a rescaled column that is not constant.
  [[nodiscard]] Trend smooth(Column column) const;

 private:
  struct Layout;
  /// The least and greatest tau of a span's rows.
  struct Reach {
    double from = 2;
    double to = -2;
  };

  explicit TrendModel(const Layout& layout);
  void factorise_covariates();
  void weigh_errors(const Layout& layout);
  /// From sums against the design's columns to their coefficients.
  [[nodiscard]] std::vector<double> solve(std::vector<double> sums) const;
  [[nodiscard]] std::vector<double> errors(const Design::Sums& sums, std::span<const double> left,
                                           std::vector<double> solution) const;
  void find_extremes(Trend& trend) const;

  Spline basis_;
  /// The B-splines, then the covariates, and last any levels of the samples.
  Design design_;
  Smoother smoother_;
  double df_;
  std::vector<Reach> reach_;
  double total_weight_;

  std::vector<double> column_sums_;

  /// Of each column that is no B-spline: the value at which trends are given, and its own trend.
  std::vector<double> centre_;
  Matrix covariate_trends_;
  /// Of those columns, less their own trends, and less their means.
  GramFactor beside_trend_;
  GramFactor beside_mean_;

  bool by_sample_;
  std::size_t sample_levels_;
  double error_df_ = 0;
  /// A column for each point of the grid. With samples, what each of the design's sums adds to the
  /// trend there. Without, what each block's residual squares add to its variance.
  Matrix influence_;
};

}  // namespace midline
