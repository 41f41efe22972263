#include "trends/flatness.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "support/numeric.hpp"
#include "trends/tails.hpp"

namespace midline {
namespace {

/// Rounding cannot tell a larger share from a perfect fit.
constexpr double kLargestShare = 1 - 1e-14;
constexpr double kFewRows = 20;

double fourth_powers(const Values& values) {
  double total = real(values.zeros) * square(square(values.zero));
  for (const double value : values.listed) total += square(square(value));
  return total;
}

/// Whether there are few rows, or a few values that outweigh the rest. `fourth` is 1 / m for m
/// equal values among zeros, and 3 / n for n normal ones.
bool is_lumpy(double fourth, double rows) {
  return rows <= kFewRows || fourth > std::max(0.04, 5 / rows);
}

/// The tail of the Beta law that has the share's exact mean and variance over all shuffles. The
/// terms are those of a quadratic form, by the pattern in which its four indices coincide.
double log_p_from_moments(const Contrasts& contrasts, double fourth, double share) {
  const double n = real(contrasts.tested.size());
  const double k = real(contrasts.count());
  const double d = contrasts.squared_leverage;
  const double pairs = k * k + 2 * k;
  const double second = d * fourth / n +
                        (4 * d * fourth + (pairs - 3 * d) * (1 - fourth)) / (n * (n - 1)) +
                        (12 * d - 2 * pairs) * (2 * fourth - 1) / (n * (n - 1) * (n - 2)) +
                        (pairs - 6 * d) * (3 - 6 * fourth) / (n * (n - 1) * (n - 2) * (n - 3));
  const double mean = k / (n - 1);
  const double size = mean * (1 - mean) / (second - mean * mean) - 1;
  return log_beta_tail(share, mean * size, (1 - mean) * size);
}

}  // namespace

Verdict FlatnessTest::test(Column column) const {
  const std::size_t n = contrasts_.tested.size();
  if (contrasts_.count() == 0) return {};
  if (n < contrasts_.rows.size()) {
    const auto untested = [&](const Entry& entry) {
      return contrasts_.rows[entry.row].weight == 0;
    };
    column = {column.begin(), std::remove_if(column.begin(), column.end(), untested)};
    if (rescale(column, n).unit == 0) return {};
  }

  std::vector<double> by_bin(contrasts_.waves.rows());
  double total = 0;
  with_rows(column, contrasts_.rows, [&](double value, Contrasts::Row row) {
    by_bin[row.bin] += row.weight * value;
    total += value;
  });
  const double mean = total / real(n);
  Values values{std::vector<double>(column.size()), -mean, n - column.size()};
  for (std::size_t i = 0; i < column.size(); ++i) values.listed[i] = column[i].value - mean;
  const double unit =
      1 / std::sqrt(dot(values.listed, values.listed) + real(values.zeros) * square(mean));
  scale_by(values.listed, unit);
  values.zero *= unit;

  std::vector<double> scores(contrasts_.count());
  for (std::size_t bin = 0; bin < by_bin.size(); ++bin)
    add_scaled(scores, unit * by_bin[bin], contrasts_.waves[bin]);
  const double share = std::min(dot(scores, scores), kLargestShare);
  const double k = real(scores.size());
  return {share / k / ((1 - share) / (real(n) - 1 - k)), log_p(values, scores, share)};
}

// Shuffles and moments can each be trusted down to some p-value. Below it the answer is the larger
// of theirs and the tail's: the F test, on a share cut down to what is as surprising for normal
// values.
double FlatnessTest::log_p(const Values& values, std::span<const double> scores,
                           double share) const {
  constexpr double kFewestAsLarge = 10;
  constexpr double kLeastFromMoments = 0.01;
  constexpr double kBeyondShuffles = 1e-5;
  const double n = real(values.size());
  const double k = real(scores.size());
  const double fourth = fourth_powers(values);

  const auto f_test = [&](double held) { return log_beta_tail(held, k / 2, (n - 1 - k) / 2); };
  const auto tail = [&] { return f_test(share * surprise_ratio(contrasts_, values, scores)); };

  double body = 0;
  double trusted = std::log(kLeastFromMoments);
  if (is_lumpy(fourth, n)) {
    if (n > kFewRows && f_test(share) < std::log(kBeyondShuffles)) {
      if (const double rare = tail(); rare < std::log(kBeyondShuffles)) return rare;
    }
    const Shuffles::Tally tally = shuffles_.tally(values, share);
    body = std::log(real(tally.as_large) / real(tally.drawn));
    trusted = std::log(kFewestAsLarge / real(Shuffles::kCount));
  } else {
    body = log_p_from_moments(contrasts_, fourth, share);
  }
  return body >= trusted ? body : std::min(trusted, std::max(body, tail()));
}

}  // namespace midline
