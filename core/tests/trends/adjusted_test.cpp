#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "midline/error.hpp"
#include "midline/trends.hpp"
#include "simulated.hpp"
#include "trends/design.hpp"

namespace midline {
namespace {

using simulated::flat_features;
using simulated::share_below;
using simulated::skewed_positions;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::size_t kRows = 400;

/// Two lineages that part half way. The rows take them in turn.
Matrix forked(std::span<const double> time) {
  Matrix position(time.size(), 2);
  for (std::size_t i = 0; i < time.size(); ++i) {
    for (std::size_t k = 0; k < 2; ++k)
      position[i][k] = time[i] < 0.5 || i % 2 == k ? time[i] : kNaN;
  }
  return position;
}

std::vector<double> even_times() {
  std::vector<double> time(kRows);
  for (std::size_t i = 0; i < kRows; ++i) time[i] = real(i) / kRows;
  return time;
}

TEST(Design, GivesEachBlocksResidualsAsTheRowsDo) {
  Random random(1, 0);
  const std::vector<double> x = skewed_positions(60, random);
  std::vector<double> keys(60);
  std::vector<double> weights(60);
  std::vector<Entry> column;
  for (std::uint32_t i = 0; i < 60; ++i) {
    keys[i] = i % 3;
    weights[i] = rounded(random.uniform());
    if (i % 4 == 0) column.push_back({i, random.normal()});
  }
  Regressors terms = broken_line(x, x, 4);
  terms.append(straight_line(keys));
  const Design design(terms, weights, classes_of(keys));
  const std::array coefficients{0.3, -1.0, 2.0, 0.5, -0.7};

  std::array<double, 3> squares{};
  std::array<double, 5> totals{};
  for (std::size_t i = 0; i < 60; ++i) {
    double left = i % 4 == 0 ? column[i / 4].value : 0;
    for (const auto [j, value] : terms[i]) left -= coefficients.at(j) * static_cast<double>(value);
    squares.at(i % 3) += weights[i] * square(left);
    for (const auto [j, value] : terms[i])
      totals.at(j) += weights[i] * left * static_cast<double>(value);
  }
  const Design::Sums left = design.residual(design.sums(column), coefficients);
  EXPECT_THAT(left.squares, testing::Pointwise(testing::DoubleNear(1e-10), squares));
  EXPECT_THAT(design.totals(left), testing::Pointwise(testing::DoubleNear(1e-10), totals));
}

TEST(Adjusted, ABatchThatGoesWithPositionMakesNoTrend) {
  Random random(2, 0);
  const std::vector<double> time = even_times();
  std::vector<std::int32_t> batch(kRows);
  Matrix features = flat_features(kRows, 3000, 1, random);
  for (std::size_t i = 0; i < kRows; ++i) {
    batch[i] = random.uniform() < time[i] ? 1 : 0;
    for (double& value : features[i]) value = batch[i] == 1 ? 3 * value + 5 : value;
  }
  EXPECT_GT(share_below(trends(time, features).p_value, 0.05), 0.99);
  const Trends found = trends(time, features, {.covariates = {{"batch", {}, batch}}});
  EXPECT_NEAR(share_below(found.p_value, 0.05), 0.05, 0.02);
}

TEST(Adjusted, BandsHaveStudentsFactor) {
  EXPECT_NEAR(band_factor(0.5, 1), 1, 1e-9);
  EXPECT_NEAR(band_factor(0.9, 2), 0.9 * std::sqrt(2 / (1 - 0.81)), 1e-9);
  EXPECT_NEAR(band_factor(0.95, 1e7), 1.959964, 1e-5);
}

TEST(Adjusted, FeaturesThatMadeThePositionsDoNotVouchForThemselves) {
  Random random(3, 0);
  const Matrix features = flat_features(kRows, 40, 1, random);
  std::vector<double> position(kRows);
  for (std::size_t i = 0; i < kRows; ++i) position[i] = sum(features[i]);
  std::vector<std::size_t> all(40);
  std::iota(all.begin(), all.end(), 0);

  const Trends blind = trends(position, features);
  EXPECT_TRUE(blind.ranks_only);
  EXPECT_GT(share_below(blind.p_value, 0.05), 0.5);
  const Trends crossed = trends(position, features, {.threads = 1, .fitted_to = all});
  EXPECT_FALSE(crossed.ranks_only);
  EXPECT_EQ(crossed.cross_fitted, 40);
  EXPECT_LT(share_below(crossed.p_value, 0.05), 0.15);
  EXPECT_EQ(crossed.effect, blind.effect);
  EXPECT_EQ(trends(position, features, {.threads = 3, .fitted_to = all}).p_value, crossed.p_value);
}

TEST(Compare, FindsTheStretchAndTheSideThatDiffer) {
  Random random(4, 0);
  const std::vector<double> time = even_times();
  const Matrix position = forked(time);
  Matrix features = flat_features(kRows, 4, 1, random);
  for (std::size_t i = 0; i < kRows; ++i) {
    const double second = real(i % 2);
    add_scaled(
        features[i], 1,
        std::array{0.0, time[i] > 0.8 ? 3 * second : 0, time[i] < 0.7 ? -3 * second : 0, 0.0});
    for (double& value : features[i]) value += 20 * std::sin(3 * time[i]);
    features[i][3] = 7;
  }
  const auto called = [&](Where where) {
    std::vector<bool> result;
    for (const double p : compare({position}, features, where).p_value) result.push_back(p < 1e-4);
    return result;
  };
  EXPECT_THAT(called(Where::kAll), testing::ElementsAre(false, true, true, false));
  EXPECT_THAT(called(Where::kFork), testing::ElementsAre(false, false, true, false));
  EXPECT_THAT(called(Where::kEnd), testing::ElementsAre(false, true, false, false));

  const Comparison tips = compare({position}, features, Where::kEnd);
  EXPECT_NEAR(tips.effect[1], -3, 0.7);
  EXPECT_EQ(tips.higher[1], 1);
  EXPECT_EQ(tips.higher[3], -1);
}

TEST(Compare, SaysWhatStandsInTheWay) {
  Random random(5, 0);
  std::vector<double> time = even_times();
  const Matrix features = flat_features(kRows, 2, 1, random);
  std::vector<std::int32_t> odd(kRows);
  for (std::size_t i = 0; i < kRows; ++i) odd[i] = static_cast<std::int32_t>(i % 2);
  const Sides groups{MatrixView(time.data(), kRows, 1, 1, 1), {}, odd, {"a", "b"}};
  const auto refusal = [](const std::string& part) {
    return ThrowsMessage<InputError>(HasSubstr(part));
  };

  EXPECT_THAT([&] { compare({groups.position}, features); }, refusal("nothing to compare"));
  EXPECT_THAT([&] { compare(groups, features, Where::kAll, {.samples = odd}); },
              refusal("two samples"));
  EXPECT_THAT(
      [&] {
        compare(groups, features, Where::kAll, {.covariates = {{"x", {}, odd}}});
      },
      refusal("nothing is left to test"));
  for (std::size_t i = 3; i < kRows; i += 2) time[i] = kNaN;
  EXPECT_THAT([&] { trends(groups, features); }, refusal("in b, a trend needs at least 3 rows"));
  time[8] = kInfinity;
  EXPECT_THAT([&] { trends(groups, features); }, refusal("row 8: the position is inf"));
}

TEST(Depth, IsReadFromCountsWhetherOrNotTheyAreNormalised) {
  Random random(6, 0);
  const Matrix counts = flat_features(30, 200, 0.3, random);
  Matrix normalised = counts;
  std::vector<double> totals;
  for (std::size_t i = 0; i < 30; ++i) {
    totals.push_back(sum(counts[i]));
    for (double& value : normalised[i]) value = std::log1p(1e4 * value / totals[i]);
  }
  EXPECT_EQ(depth_of(counts), totals);
  EXPECT_EQ(sorted_order(depth_of(normalised)), sorted_order(totals));
  EXPECT_TRUE(depth_of(flat_features(30, 200, 1, random)).empty());
}

}  // namespace
}  // namespace midline
