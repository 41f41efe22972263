#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "midline/trends.hpp"
#include "simulated.hpp"
#include "trends/tails.hpp"

namespace midline {
namespace {

using simulated::flat_features;
using simulated::share_below;
using simulated::skewed_positions;

TEST(Flatness, BetaTailMatchesClosedFormsFarBelowTheSmallestDouble) {
  for (const double x : {1e-6, 0.01, 0.5, 0.999}) {
    for (const double b : {0.5, 20.0, 5e4}) {
      const double first = b * std::log1p(-x);
      EXPECT_NEAR(log_beta_tail(x, 1, b), first, 1e-8 * (1 - first));
      EXPECT_NEAR(log_beta_tail(x, 2, b), first + std::log1p(b * x), 1e-8 * (1 - first));
    }
  }
}

TEST(Flatness, FlatFeaturesGetEvenlySpreadPValues) {
  Random random(7, 0);
  const std::vector<double> position = skewed_positions(150, random);
  const std::vector<double> weights = skewed_positions(150, random);
  for (const double density : {1.0, 0.05}) {
    const Matrix features = flat_features(150, 2000, density, random);
    for (const TrendOptions& options : {TrendOptions{.weights = weights}, {.period = 1}}) {
      const std::vector<double> p = trends(position, features, options).p_value;
      EXPECT_NEAR(share_below(p, 0.05), 0.05, 0.02);
      EXPECT_NEAR(share_below(p, 0.5), 0.5, 0.05);
      EXPECT_LT(share_below(p, 0.001), 0.004);
    }
  }
}

// The columns are every arrangement of one set of values, so their statistics are the null law.
TEST(Flatness, MatchesAnEnumerationOfAllShuffles) {
  Random random(8, 0);
  const std::vector<double> position = skewed_positions(9, random);
  std::vector<double> values{0, 0, 0, 0, 0, 0, 1, 2, 7};
  Matrix arrangements;
  do {
    arrangements.append(values);
  } while (std::next_permutation(values.begin(), values.end()));
  const MatrixView features(arrangements.values().data(), 9, arrangements.rows(), 1, 9);
  const Trends found = trends(position, features, {.df = 3});
  for (std::size_t j = 0; j < features.cols(); ++j) {
    const double exact = 1 - share_below(found.statistic, found.statistic[j] * (1 - 1e-9));
    EXPECT_NEAR(found.p_value[j], exact, 0.003 + 0.25 * exact);
  }
}

TEST(Flatness, ThreeValuesAtASparseEndAreNoMoreThanTheirChance) {
  constexpr std::size_t kRows = 2000;
  std::vector<double> position(kRows);
  Matrix feature(kRows, 1);
  for (std::size_t i = 0; i < kRows; ++i) position[i] = -std::log(1 - real(i) / kRows);
  for (const std::size_t from_end : {1U, 8U, 20U}) feature[kRows - from_end][0] = 1;
  const double p = trends(position, feature).p_value[0];
  // All three fall within 1% of one end or the other with this chance.
  EXPECT_GT(p, 2e-6);
  EXPECT_LT(p, 0.003);
}

TEST(Flatness, RowsWithAlmostNoWeightCannotMakeOrHideATrend) {
  Random random(9, 0);
  const std::vector<double> position = skewed_positions(400, random);
  Matrix features = flat_features(400, 2, 1, random);
  std::vector<double> faint(400, 1);
  std::vector<double> none = faint;
  for (std::size_t i = 0; i < 400; ++i) features[i][1] += 2 * position[i];
  for (std::size_t i = 0; i < 400; i += 2) {
    faint[i] = 1e-9;
    none[i] = 0;
    assign(features[i], std::array{1000 * position[i], 1000 * random.normal()});
  }
  const Trends nearly = trends(position, features, {.weights = faint});
  const Trends absent = trends(position, features, {.weights = none});
  for (const std::size_t j : {0U, 1U}) EXPECT_NEAR(nearly.log10_p[j], absent.log10_p[j], 1e-6);
}

}  // namespace
}  // namespace midline
