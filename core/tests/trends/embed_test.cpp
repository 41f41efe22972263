#include <gtest/gtest.h>

#include <array>
#include <numbers>

#include "midline/error.hpp"
#include "midline/trends.hpp"
#include "simulated.hpp"

namespace midline {
namespace {

TEST(Embed, FollowsACircleWithUnevenRowsAndCloses) {
  Random random(10, 0);
  const Matrix position(1, simulated::skewed_positions(2000, random));
  Matrix points(2000, 2);
  for (std::size_t i = 0; i < 2000; ++i) {
    const double angle = 2 * std::numbers::pi * position[i][0];
    assign(points[i], std::array{std::cos(angle), std::sin(angle)});
    // Strays on a far island.
    if (i % 50 == 0) points[i][0] += 20;
  }
  const Matrix curve = embed(position, points, {.period = 1}).at(0);
  for (std::size_t k = 0; k < curve.rows(); ++k)
    EXPECT_NEAR(std::hypot(curve[k][0], curve[k][1]), 1, 0.05);
  EXPECT_NEAR(curve[0][0], 1, 0.05);
  EXPECT_EQ(squared_distance(curve[0], curve[curve.rows() - 1]), 0);
}

TEST(Embed, StepsBetweenIslandsWithoutOvershooting) {
  Random random(11, 0);
  const Matrix position(1, simulated::skewed_positions(500, random));
  Matrix island(500, 1);
  for (std::size_t i = 0; i < 500; ++i) island[i][0] = std::floor(3 * position[i][0]);
  const Matrix curve = embed(position, island).at(0);
  EXPECT_NEAR(curve[0][0], 0, 1e-12);
  EXPECT_NEAR(curve[curve.rows() - 1][0], 2, 1e-12);
  for (std::size_t k = 1; k < curve.rows(); ++k) EXPECT_GE(curve[k][0], curve[k - 1][0] - 1e-12);
}

TEST(Embed, LineagesOfDifferentLengthsShareTheirTrunk) {
  Random random(12, 0);
  Matrix position(900, 2);
  Matrix points = simulated::flat_features(900, 2, 1, random);
  for (std::size_t i = 0; i < 900; ++i) {
    const double t = random.uniform() * (i % 2 == 0 ? 20 : 40);
    assign(position[i], std::array{t, t});
    points[i][0] += t;
    if (t < 10) continue;
    position[i][1 - i % 2] = kNaN;
    points[i][1] += i % 2 == 0 ? t - 10 : 10 - t;
  }
  const std::vector<Matrix> curves = embed(position, points);
  std::size_t shared = 0;
  while (squared_distance(curves[0][shared], curves[1][shared]) < 1e-20) ++shared;
  EXPECT_GT(curves[0][shared][0], 6);
  EXPECT_NEAR(curves[0][curves[0].rows() - 1][1], 10, 1.5);
  EXPECT_NEAR(curves[1][curves[1].rows() - 1][1], -30, 1.5);
}

TEST(Embed, OneRowIsAPointAndNoneIsAnError) {
  const Matrix points(2, {3, 4, kNaN, kNaN});
  const Matrix curve = embed(Matrix(1, {5, kNaN}), points).at(0);
  for (std::size_t k = 0; k < curve.rows(); ++k)
    EXPECT_EQ(squared_distance(curve[k], points[0]), 0);
  EXPECT_THROW(embed(Matrix(1, {kNaN, kNaN}), points), InputError);
  EXPECT_THROW(embed(Matrix(1, {5, 6}), points), InputError);
}

}  // namespace
}  // namespace midline
