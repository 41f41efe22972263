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

Banded::Banded(std::span<const std::size_t> parents, std::size_t reach)
    : Banded(parents.size(), reach) {
  links_.resize(values_.size());
  for (std::size_t i = 0; i < size_; ++i) {
    for (std::size_t k = 0, ancestor = i; k < width_; ++k, ancestor = parents[ancestor])
      links_[slot(i) * width_ + k] = slot(ancestor);
  }
}

void Banded::add(double factor, const Banded& other) { add_scaled(values_, factor, other.values_); }

BandedFactor::BandedFactor(Banded matrix) : factor_(std::move(matrix)) {
  const std::size_t n = factor_.size_;
  const std::size_t width = factor_.width_;
  std::vector<double> diagonal(n);
  for (std::size_t i = 0; i < n; ++i) diagonal[i] = factor_.values_[i * width];

  for (std::size_t i = 0; i < n; ++i) {
    double* row = &factor_.values_[i * width];
    row[0] = row[0] > 1e-15 * diagonal[i] && row[0] > 1e-300 ? 1 / row[0] : 0;
    const std::size_t reach = factor_.entries(i);
    for (std::size_t k = 1; k < reach; ++k) {
      const double multiplier = row[k] * row[0];
      double* later = &factor_.values_[factor_.linked(i, k) * width];
      for (std::size_t m = k; m < reach; ++m) later[m - k] -= multiplier * row[m];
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
    for (std::size_t k = 1; k < factor_.entries(i); ++k)
      add_scaled(rows[factor_.linked(i, k)], -row[k], rows[i]);
    scale_by(rows[i], row[0]);
  }
  for (std::size_t i = n; i-- > 0;) {
    const double* row = &factor_.values_[i * width];
    for (std::size_t k = 1; k < factor_.entries(i); ++k)
      add_scaled(rows[i], -row[k], rows[factor_.linked(i, k)]);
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
    const std::size_t reach = factor_.entries(i);
    for (std::size_t m = reach; m-- > 0;) {
      double value = m == 0 ? row[0] : 0;
      for (std::size_t k = 1; k < reach; ++k) {
        const std::size_t low = std::min(k, m);
        value -= row[k] * inverse.values_[factor_.linked(i, low) * width + std::max(k, m) - low];
      }
      out[m] = value;
    }
  }
  return inverse;
}

}  // namespace midline
