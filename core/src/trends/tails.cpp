#include "trends/tails.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "midline/error.hpp"
#include "midline/trends.hpp"
#include "support/numeric.hpp"
#include "support/special.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

/// The continued fraction of the incomplete beta function, by Lentz's method.
double beta_fraction(double x, double a, double b) {
  constexpr int kMostTerms = 100'000;
  const auto nonzero = [](double value) { return std::abs(value) < 1e-300 ? 1e-300 : value; };
  double c = 1;
  double d = 1 / nonzero(1 - (a + b) * x / (a + 1));
  double fraction = d;
  for (int m = 1; m < kMostTerms; ++m) {
    const double top = a + 2 * m;
    for (const double term :
         {m * (b - m) * x / ((top - 1) * top), -(a + m) * (a + b + m) * x / (top * (top + 1))}) {
      d = 1 / nonzero(1 + term * d);
      c = nonzero(1 + term / c);
      fraction *= c * d;
    }
    if (std::abs(c * d - 1) < 1e-14) break;
  }
  return fraction;
}

}  // namespace

double log_beta_tail(double x, double a, double b) {
  if (x <= 0) return 0;
  const double front =
      log_gamma(a + b) - log_gamma(a) - log_gamma(b) + a * std::log(x) + b * std::log1p(-x);
  if (x > (a + 1) / (a + b + 2)) return front + std::log(beta_fraction(1 - x, b, a) / b);
  return std::log1p(-std::exp(front) * beta_fraction(x, a, b) / a);
}

double log_beta_tail_for(double x, double mean, double variance) {
  constexpr double kLargest = 1 - 1e-14;  // rounding cannot tell more from a perfect fit
  const double size = std::max(mean * (1 - mean) / variance - 1, 0.01);
  return log_beta_tail(std::min(x, kLargest), mean * size, (1 - mean) * size);
}

// A Poisson sum of jumps of size a has skewness a and excess kurtosis a^2.
double Lumps::jump() const {
  const double skewness = third / std::pow(second, 1.5);
  const double kurtosis = fourth / square(second);
  if (skewness < 0) return std::sqrt(std::max(kurtosis - square(skewness), 0.0));
  return std::sqrt(std::max(kurtosis, square(skewness)));
}

double surprise_ratio(double z, double jump) {
  const double x = z * jump;
  return x < 1e-4 ? 1 : 2 * ((1 + x) * std::log1p(x) - x) / square(x);
}

// The leading term of the saddlepoint approximation, on the lattice of the jumps.
double log_lumpy_tail(double z, double jump) {
  return -z * z / 2 * surprise_ratio(z, jump) -
         std::log(z * std::sqrt(2 * std::numbers::pi / (1 + z * jump)));
}

double band_factor(double level, double error_df) {
  if (!(level > 0 && level < 1))
    throw InputError(
        Fault{"option", "level", "must be between 0 and 1, not " + brief(level) + "."});
  if (!(error_df > 0)) throw InputError("these trends have no standard errors.");
  // With t of Student's law, t^2 / (t^2 + df) has a Beta law.
  double low = 0;
  double high = 1;
  for (int round = 0; round < 100; ++round) {
    const double share = (low + high) / 2;
    (log_beta_tail(share, 0.5, error_df / 2) > std::log1p(-level) ? low : high) = share;
  }
  return std::sqrt(error_df * low / (1 - low));
}

}  // namespace midline
