#include "trends/tails.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "support/numeric.hpp"
#include "support/special.hpp"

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

struct Atom {
  double value = 0;
  double count = 0;
};

/// A histogram whose bars stand at the means of their contents.
class Histogram {
 public:
  Histogram(double low, double high) : low_(low), per_unit_(real(kBars) / (high - low)) {}

  void add(double value, double count) {
    Atom& bar = bars_[cell((value - low_) * per_unit_, kBars)];
    bar = {bar.value + count * value, bar.count + count};
  }

  [[nodiscard]] std::vector<Atom> atoms() const {
    std::vector<Atom> result;
    for (const Atom& bar : bars_) {
      if (bar.count > 0) result.push_back({bar.value / bar.count, bar.count});
    }
    return result;
  }

 private:
  static constexpr std::size_t kBars = 24;
  double low_;
  double per_unit_;
  std::vector<Atom> bars_ = std::vector<Atom>(kBars);
};

std::vector<Atom> atoms_of(const Values& values) {
  const auto [low, high] = std::minmax_element(values.listed.begin(), values.listed.end());
  Histogram histogram(*low, *high);
  for (const double value : values.listed) histogram.add(value, 1);
  std::vector<Atom> atoms = histogram.atoms();
  if (values.zeros > 0) atoms.push_back({values.zero, real(values.zeros)});
  return atoms;
}

/// The rows' entries in the one contrast that the scores point along, scaled to variance 1.
std::vector<Atom> atoms_along(const Contrasts& contrasts, Point scores) {
  const double factor = std::sqrt(real(contrasts.tested.size()) / dot(scores, scores));
  std::vector<double> wave(contrasts.waves.rows());
  for (std::size_t bin = 0; bin < wave.size(); ++bin)
    wave[bin] = factor * dot(contrasts.waves[bin], scores);
  Histogram histogram(wave[index_of_min(wave)], wave[index_of_max(wave)]);
  for (const auto& [row, count] : contrasts.groups)
    histogram.add(row.weight * wave[row.bin], count);
  return histogram.atoms();
}

double squares_of(const std::vector<Atom>& atoms) {
  double total = 0;
  for (const Atom& atom : atoms) total += atom.count * square(atom.value);
  return total;
}

/// A cumulant generating function, and its first two derivatives.
struct Cumulants {
  double value;
  double slope;
  double bend;
};

/// Of the sum of each value times the entry of a random row. What the histograms lost is normal.
Cumulants cumulants_at(double t, const std::vector<Atom>& values, const std::vector<Atom>& entries,
                       double rows) {
  const double lost = std::max(0.0, 1 - squares_of(values) * squares_of(entries) / rows);
  Cumulants total{lost * t * t / 2, lost * t, lost};
  for (const auto [value, count] : values) {
    const double top = value * (value > 0 ? entries.back() : entries.front()).value;
    double mass = 0;
    double first = 0;
    double second = 0;
    for (const Atom& entry : entries) {
      const double term = value * entry.value;
      const double tilted = entry.count * std::exp(t * (term - top));
      mass += tilted;
      first += tilted * term;
      second += tilted * term * term;
    }
    total.value += count * (t * top + std::log(mass / rows));
    total.slope += count * first / mass;
    total.bend += count * (second / mass - square(first / mass));
  }
  return total;
}

}  // namespace

double log_beta_tail(double x, double a, double b) {
  if (x <= 0) return 0;
  const double front =
      log_gamma(a + b) - log_gamma(a) - log_gamma(b) + a * std::log(x) + b * std::log1p(-x);
  if (x > (a + 1) / (a + b + 2)) return front + std::log(beta_fraction(1 - x, b, a) / b);
  return std::log1p(-std::exp(front) * beta_fraction(x, a, b) / a);
}

// The rate is the most that t * z - K(t) can be. Any t gives a lower bound, so stopping early errs
// towards a larger p-value.
double surprise_ratio(const Contrasts& contrasts, const Values& values,
                      std::span<const double> scores) {
  const double rows = real(values.size());
  const double z = std::sqrt(rows * dot(scores, scores));
  const double normal_rate = z * z / 2;
  const std::vector<Atom> value_atoms = atoms_of(values);
  const std::vector<Atom> entry_atoms = atoms_along(contrasts, scores);

  double rate = 0;
  double low = 0;
  double high = 8 * z;
  double t = z;
  for (int round = 0; round < 40 && rate < normal_rate; ++round) {
    const Cumulants at = cumulants_at(t, value_atoms, entry_atoms, rows);
    rate = std::max(rate, t * z - at.value);
    const double step = (z - at.slope) / at.bend;
    if (std::abs(step) < 1e-5 * t) break;
    (at.slope < z ? low : high) = t;
    t = t + step > low && t + step < high ? t + step : (low + high) / 2;
  }
  return std::min(1.0, rate / normal_rate);
}

}  // namespace midline
