#pragma once

#include <span>
#include <vector>

#include "data/sample.hpp"
#include "geometry/placement.hpp"

namespace midline {

/// The model of a row: a position on the curve plus noise across it, or else an outlier. Distances
/// alone cannot rank curves, as a longer curve is nearer to everything. Here it pays by spreading
/// the positions more thinly.
class Likelihood {
 public:
  /// Detail finer than `resolution` is not worth fitting.
  explicit Likelihood(const Sample& sample, double resolution = 0);

  /// The sample's weights, tempered.
  [[nodiscard]] std::span<const double> weights() const { return weights_; }
  /// The number of equally weighted rows that would say as much.
  [[nodiscard]] double effective_rows() const { return effective_rows_; }
  /// Without a floor under the noise, the likelihood of exact or rounded data would have no bound.
  [[nodiscard]] double noise_floor() const { return noise_floor_; }
  /// Akaike's charge for a degree of freedom in each direction across the curve, for each row.
  [[nodiscard]] double charge_per_df() const { return across_ / effective_rows_; }

  /// The mean over the rows, each judged as if it had been left out of the fit. `leverage` is how
  /// far each row's own value moved the curve at its foot.
  [[nodiscard]] double negative_log(const Path& path, const Placement& placed,
                                    std::span<const double> cutoffs,
                                    std::span<const double> leverage) const;

 private:
  std::vector<double> weights_;
  double across_;
  double effective_rows_ = 0;
  double noise_floor_ = 0;
  /// The density at each row of a broad background, from which outliers are taken to come.
  std::vector<double> log_background_;
};

/// The factor by which a residual grows when its row is left out of the fit.
double left_out(double leverage);

}  // namespace midline
