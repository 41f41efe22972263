#include "midline/trends.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "data/eigen.hpp"
#include "midline/error.hpp"
#include "simulated.hpp"

namespace midline {
namespace {

using simulated::flat_features;
using simulated::skewed_positions;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Each row's entries come in falling order, and each value as two halves.
template <typename Index, typename Value>
Trends sparse_trends(std::span<const double> position, const Matrix& dense, bool by_row,
                     int threads) {
  const Matrix lines = by_row ? dense : transposed(dense);
  std::vector<Index> offsets{0};
  std::vector<Index> indices;
  std::vector<Value> values;
  for (std::size_t i = 0; i < lines.rows(); ++i) {
    for (std::size_t k = 2 * lines.cols(); k-- > 0;) {
      const double value = lines[i][k % lines.cols()];
      if (value == 0) continue;
      indices.push_back(static_cast<Index>(k % lines.cols()));
      values.push_back(static_cast<Value>(k < lines.cols() ? value - 1 : 1));
    }
    offsets.push_back(static_cast<Index>(indices.size()));
  }
  const SparseView view{dense.rows(),
                        dense.cols(),
                        by_row,
                        std::span<const Index>(offsets),
                        std::span<const Index>(indices),
                        std::span<const Value>(values)};
  return trends(position, view, {.threads = threads});
}

TEST(Trends, EveryLayoutAndNumberOfThreadsGivesTheSameBits) {
  Random random(1, 0);
  std::vector<double> position = skewed_positions(300, random);
  position[7] = kNaN;
  const Matrix dense = flat_features(300, 70, 0.1, random);
  const Trends expected = trends(position, dense, {.threads = 1});
  for (const bool by_row : {true, false}) {
    for (const Trends& found :
         {sparse_trends<std::int32_t, float>(position, dense, by_row, 1),
          sparse_trends<std::int64_t, double>(position, dense, by_row, 3),
          sparse_trends<std::int32_t, std::int64_t>(position, dense, by_row, 8),
          trends(position, dense, {.threads = 4})}) {
      EXPECT_EQ(found.log10_p, expected.log10_p);
      EXPECT_TRUE(std::ranges::equal(found.fitted.values(), expected.fitted.values()));
    }
  }
}

TEST(Trends, TwoDegreesOfFreedomGiveTheWeightedLine) {
  Random random(2, 0);
  const std::vector<double> position = skewed_positions(200, random);
  const std::vector<double> weights = skewed_positions(200, random);
  Matrix both = flat_features(200, 2, 1, random);
  for (std::size_t i = 0; i < 200; ++i) {
    both[i][0] += 3 * position[i];
    both[i][1] = position[i];
  }
  const std::vector<double> mean = weighted_mean(both, weights);
  double tt = 0;
  double ty = 0;
  double yy = 0;
  for (std::size_t i = 0; i < 200; ++i) {
    tt += weights[i] * square(position[i] - mean[1]);
    ty += weights[i] * (position[i] - mean[1]) * (both[i][0] - mean[0]);
    yy += weights[i] * square(both[i][0] - mean[0]);
  }
  const Trends found = trends(position, both, {.weights = weights, .df = 2});
  for (std::size_t g = 0; g < found.grid.size(); ++g)
    EXPECT_NEAR(found.fitted[g][0], mean[0] + ty / tt * (found.grid[g] - mean[1]), 1e-4);
  EXPECT_NEAR(found.effect[0], ty * ty / (tt * yy), 1e-4);
}

TEST(Trends, WrapRoundALoop) {
  Random random(3, 0);
  std::vector<double> position(2000);
  Matrix wave(2000, 1);
  for (std::size_t i = 0; i < 2000; ++i) {
    position[i] = 30 * random.uniform() - 10;
    wave[i][0] = std::cos((position[i] - 9.9) * std::numbers::pi / 5);
  }
  const Trends found = trends(position, wave, {.period = 10});
  EXPECT_NEAR(found.peak[0], 9.9, 0.01);
  EXPECT_NEAR(found.amplitude[0], 2, 0.01);
  EXPECT_EQ(found.fitted[0][0], found.fitted[100][0]);
  const Matrix at = trends_at(found.domain, found.coefficients, std::array{-5.1, kNaN});
  EXPECT_NEAR(at[0][0], -1, 0.01);
  EXPECT_TRUE(std::isnan(at[1][0]));
}

TEST(Trends, ConstantsAreFlatAndOffsetsChangeNothing) {
  Random random(4, 0);
  const std::vector<double> position = skewed_positions(100, random);
  Matrix features(100, 4);
  for (std::size_t i = 0; i < 100; ++i) {
    const double count = std::floor(3 * random.uniform() + 2 * position[i]);
    assign(features[i], std::array{0.0, 0.1, count, count + 1e15});
  }
  const Trends found = trends(position, features);
  for (const std::size_t j : {0U, 1U}) {
    EXPECT_EQ(found.p_value[j], 1);
    EXPECT_EQ(found.effect[j], 0);
    EXPECT_EQ(found.fitted[40][j], features[0][j]);
    EXPECT_TRUE(std::isnan(found.peak[j]));
  }
  EXPECT_NEAR(found.log10_p[3], found.log10_p[2], 1e-9);
  EXPECT_NEAR(found.effect[3], found.effect[2], 1e-9);
}

TEST(Trends, NameThePlaceOfAMissingValueInARowThatIsUsed) {
  Random random(5, 0);
  std::vector<double> position = skewed_positions(20, random);
  Matrix features = flat_features(20, 3, 0.5, random);
  position[2] = features[2][0] = features[11][1] = kNaN;
  const auto named = ThrowsMessage<InputError>(HasSubstr("row 11, column 1: the value is missing"));
  EXPECT_THAT([&] { trends(position, features); }, named);
  for (const bool by_row : {true, false})
    EXPECT_THAT(([&] { sparse_trends<std::int32_t, double>(position, features, by_row, 2); }),
                named);
}

TEST(Trends, RefuseMalformedSparseMatrices) {
  const std::vector<double> position{0, 1, 2};
  const auto run = [&](bool by_row, const std::vector<std::int32_t>& offsets,
                       const std::vector<std::int32_t>& indices) {
    trends(position,
           SparseView{3, 3, by_row, std::span(offsets), std::span(indices), std::span(position)});
  };
  for (const bool by_row : {true, false}) {
    EXPECT_NO_THROW(run(by_row, {0, 1, 2, 3}, {0, 1, 2}));
    EXPECT_THROW(run(by_row, {0, 1, 2}, {0, 1, 2}), InputError);
    EXPECT_THROW(run(by_row, {0, 2, 1, 3}, {0, 1, 2}), InputError);
    EXPECT_THROW(run(by_row, {-1, 1, 2, 3}, {0, 1, 2}), InputError);
    EXPECT_THROW(run(by_row, {0, 1, 2, 4}, {0, 1, 2}), InputError);
    EXPECT_THROW(run(by_row, {0, 1, 2, 3}, {0, 3, 2}), InputError);
    EXPECT_THROW(run(by_row, {0, 1, 2, 3}, {0, -1, 2}), InputError);
  }
}

TEST(Trends, CanBeCancelled) {
  Random random(6, 0);
  const Matrix features = flat_features(50, 100, 1, random);
  int polls = 0;
  const auto poll = [&] {
    if (++polls == 3) throw std::range_error("stop");
  };
  EXPECT_THROW(trends(skewed_positions(50, random), features, {.threads = 1}, poll),
               std::range_error);
}

}  // namespace
}  // namespace midline
