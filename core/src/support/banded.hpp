#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "midline/matrix.hpp"

namespace midline {

/// A symmetric matrix whose entries lie within `reach` of the diagonal, counting round the corner
/// when it is cyclic. A cyclic matrix is stored with its two halves interleaved, which makes it an
/// ordinary band of twice the width, so one factorisation serves both. So it does a band that
/// branches, whose rows are stored leaves first: eliminating them in that order fills nothing in.
class Banded {
 public:
  Banded(std::size_t size, std::size_t reach, bool cyclic = false);
  /// Each index has entries with its first `reach` ancestors. A parent's index is lower than its
  /// child's, and a root is its own parent.
  Banded(std::span<const std::size_t> parents, std::size_t reach);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Entries (i, j) and (j, i) are one number. Indices past the size wrap round.
  double& operator()(std::size_t i, std::size_t j) { return values_[offset(i, j)]; }
  double operator()(std::size_t i, std::size_t j) const { return values_[offset(i, j)]; }

  /// this += factor * other, which has the same shape.
  void add(double factor, const Banded& other);

 private:
  friend class BandedFactor;

  [[nodiscard]] std::size_t slot(std::size_t i) const {
    if (!links_.empty()) return size_ - 1 - i;
    if (!cyclic_) return i;
    if (i >= size_) i -= size_;
    return 2 * i < size_ ? 2 * i : 2 * (size_ - i) - 1;
  }
  [[nodiscard]] std::size_t offset(std::size_t i, std::size_t j) const {
    const std::size_t a = slot(i);
    const std::size_t b = slot(j);
    const std::size_t low = std::min(a, b);
    const std::size_t high = std::max(a, b);
    if (links_.empty()) return low * width_ + high - low;
    std::size_t at = low * width_;
    while (links_[at] != high) ++at;
    return at;
  }
  /// The slot with which a slot has its entry number `k`, and how many entries it has.
  [[nodiscard]] std::size_t linked(std::size_t i, std::size_t k) const {
    return links_.empty() ? i + k : links_[i * width_ + k];
  }
  [[nodiscard]] std::size_t entries(std::size_t i) const {
    if (links_.empty()) return std::min(width_, size_ - i);
    std::size_t count = 1;
    while (count < width_ && linked(i, count) != linked(i, count - 1)) ++count;
    return count;
  }

  std::size_t size_;
  std::size_t width_;  // stored entries in a row: the diagonal and those to its right
  bool cyclic_;
  std::vector<double> values_;
  std::vector<std::size_t> links_;  // laid out as the values are, where the band branches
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
