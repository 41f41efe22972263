#pragma once

#include <cstddef>
#include <vector>

#include "midline/matrix.hpp"

namespace midline {

/// A symmetric matrix whose entries lie within `reach` of the diagonal, counting round the corner
/// when it is cyclic. A cyclic matrix is stored with its two halves interleaved, which makes it an
/// ordinary band of twice the width, so one factorisation serves both.
class Banded {
 public:
  Banded(std::size_t size, std::size_t reach, bool cyclic = false);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Entries (i, j) and (j, i) are one number. Indices past the size wrap round.
  double& operator()(std::size_t i, std::size_t j) { return values_[offset(i, j)]; }
  double operator()(std::size_t i, std::size_t j) const { return values_[offset(i, j)]; }

  /// this += factor * other, which has the same shape.
  void add(double factor, const Banded& other);

 private:
  friend class BandedFactor;

  [[nodiscard]] std::size_t slot(std::size_t i) const {
    if (!cyclic_) return i;
    if (i >= size_) i -= size_;
    return 2 * i < size_ ? 2 * i : 2 * (size_ - i) - 1;
  }
  [[nodiscard]] std::size_t offset(std::size_t i, std::size_t j) const {
    const std::size_t a = slot(i);
    const std::size_t b = slot(j);
    return a < b ? a * width_ + b - a : b * width_ + a - b;
  }

  std::size_t size_;
  std::size_t width_;  // stored entries in a row: the diagonal and those to its right
  bool cyclic_;
  std::vector<double> values_;
};

/// The L D L' factorisation of a positive semidefinite Banded matrix. A direction in which the
/// matrix is zero to rounding is left out of the solution.
class BandedFactor {
 public:
  explicit BandedFactor(Banded matrix);

  /// Replaces each column of `right` by the solution for it.
  void solve(Matrix& right) const;
  /// The entries of the inverse that lie within the band, in time linear in the size.
  [[nodiscard]] Banded inverse_band() const;

 private:
  Banded factor_;  // 1 / D on the diagonal, and L' to its right
};

}  // namespace midline
