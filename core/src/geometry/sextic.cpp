#include "geometry/sextic.hpp"

#include <cmath>
#include <cstddef>

#include "support/numeric.hpp"

namespace midline {
namespace {

/// The Bernstein coefficients on [-1, 1]. They change sign at least as often as the polynomial.
Slope bernstein(const Slope& a) {
  const double even_end = a[0] + a[2] + a[4];
  const double odd_end = a[1] + a[3] + a[5];
  const double even_next = a[0] + 0.2 * a[2] - 0.6 * a[4];
  const double odd_next = 0.6 * a[1] - 0.2 * a[3] - a[5];
  const double even_middle = a[0] - 0.2 * a[2] + 0.2 * a[4];
  const double odd_middle = 0.2 * a[1] - 0.2 * a[3] + a[5];
  return {even_end - odd_end,       even_next - odd_next, even_middle - odd_middle,
          even_middle + odd_middle, even_next + odd_next, even_end + odd_end};
}

class MinimumFinder {
 public:
  explicit MinimumFinder(const Slope& slope) : slope_(slope), least_(rise(slope, -1)) {
    for (const double a : slope) rounding_ += 1e-15 * std::abs(a);
    search(bernstein(slope), -1, 1);
    consider(1);
  }

  [[nodiscard]] double best() const { return best_; }

 private:
  void consider(double tau) {
    const double value = rise(slope_, tau);
    if (value < least_ - rounding_) {
      least_ = value;
      best_ = tau;
    }
  }

  /// Halves the interval until each part holds at most one root.
  void search(Slope right, double low, double high) {
    int changes = 0;
    for (std::size_t k = 1; k < right.size(); ++k)
      changes += (right[k - 1] < 0) != (right[k] < 0) ? 1 : 0;
    if (changes <= 1 || high - low < 1e-6) {
      if (right.front() < 0 && right.back() >= 0) consider(root(low, high));
      return;
    }
    Slope left{};
    for (std::size_t round = 0; round < left.size(); ++round) {
      left[round] = right[0];
      for (std::size_t k = 0; k + round + 1 < right.size(); ++k)
        right[k] = (right[k] + right[k + 1]) / 2;
    }
    search(left, low, (low + high) / 2);
    search(right, (low + high) / 2, high);
  }

  /// Newton's method, kept inside a bracket over which the slope turns from negative to positive.
  [[nodiscard]] double root(double low, double high) const {
    const std::array<double, 5> derivative = {slope_[1], 2 * slope_[2], 3 * slope_[3],
                                              4 * slope_[4], 5 * slope_[5]};
    double tau = (low + high) / 2;
    for (int round = 0; round < 60; ++round) {
      const double value = polynomial(slope_, tau);
      if (std::abs(value) <= rounding_) break;
      (value > 0 ? high : low) = tau;
      const double newton = tau - value / polynomial(derivative, tau);
      tau = newton > low && newton < high ? newton : (low + high) / 2;
    }
    return tau;
  }

  Slope slope_;
  double least_;
  double best_ = -1;
  double rounding_ = 0;
};

}  // namespace

double global_minimum(const Slope& slope) { return MinimumFinder(slope).best(); }

}  // namespace midline
