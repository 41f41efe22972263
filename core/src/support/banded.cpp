#include "support/banded.hpp"

#include <algorithm>
#include <utility>

#include "support/numeric.hpp"

namespace midline {

Banded::Banded(std::size_t size, std::size_t reach, bool cyclic)
    : size_(size),
      width_((cyclic ? 2 * reach : reach) + 1),
      cyclic_(cyclic),
      values_(size * width_) {}

void Banded::add(double factor, const Banded& other) { add_scaled(values_, factor, other.values_); }

BandedFactor::BandedFactor(Banded matrix) : factor_(std::move(matrix)) {
  const std::size_t n = factor_.size_;
  const std::size_t width = factor_.width_;
  std::vector<double> diagonal(n);
  for (std::size_t i = 0; i < n; ++i) diagonal[i] = factor_.values_[i * width];

  for (std::size_t i = 0; i < n; ++i) {
    double* row = &factor_.values_[i * width];
    row[0] = row[0] > 1e-15 * diagonal[i] && row[0] > 1e-300 ? 1 / row[0] : 0;
    const std::size_t reach = std::min(width, n - i);
    for (std::size_t k = 1; k < reach; ++k) {
      const double multiplier = row[k] * row[0];
      for (std::size_t m = k; m < reach; ++m) row[k * width + m - k] -= multiplier * row[m];
      row[k] = multiplier;
    }
  }
}

void BandedFactor::solve(Matrix& right) const {
  const std::size_t n = factor_.size_;
  const std::size_t width = factor_.width_;
  std::vector<std::span<double>> rows(n);
  for (std::size_t i = 0; i < n; ++i) rows[factor_.slot(i)] = right[i];

  for (std::size_t i = 0; i < n; ++i) {
    const double* row = &factor_.values_[i * width];
    for (std::size_t k = 1; k < std::min(width, n - i); ++k)
      add_scaled(rows[i + k], -row[k], rows[i]);
    scale_by(rows[i], row[0]);
  }
  for (std::size_t i = n; i-- > 0;) {
    const double* row = &factor_.values_[i * width];
    for (std::size_t k = 1; k < std::min(width, n - i); ++k)
      add_scaled(rows[i], -row[k], rows[i + k]);
  }
}

// Takahashi's recurrence: Z = D^-1 L^-1 + (I - L') Z, filled from the last row up.
Banded BandedFactor::inverse_band() const {
  const std::size_t n = factor_.size_;
  const std::size_t width = factor_.width_;
  Banded inverse = factor_;
  for (std::size_t i = n; i-- > 0;) {
    const double* row = &factor_.values_[i * width];
    double* out = &inverse.values_[i * width];
    const std::size_t reach = std::min(width, n - i);
    for (std::size_t m = reach; m-- > 0;) {
      double value = m == 0 ? row[0] : 0;
      for (std::size_t k = 1; k < reach; ++k) {
        value -= row[k] * (k < m ? out[k * width + m - k] : out[m * width + k - m]);
      }
      out[m] = value;
    }
  }
  return inverse;
}

}  // namespace midline
