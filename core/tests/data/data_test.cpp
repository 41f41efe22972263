#include <gtest/gtest.h>

#include "data/components.hpp"
#include "data/sample.hpp"
#include "graph/neighbours.hpp"
#include "samples.hpp"

namespace midline {
namespace {

Survey draw(const Rows& rows, std::size_t wanted) {
  return survey([&](const SurveyPlan& plan) { return survey_once(rows, plan, {}); }, rows.size(),
                rows.total_weight(), wanted, 0);
}

TEST(Survey, DrawsTheSameRowsInAnyOrder) {
  Random random(11, 0);
  const Matrix points = samples::normal(20000, 2, random);
  const Survey forwards = draw({points}, 500);
  const Survey backwards = draw({reversed_rows(points)}, 500);
  ASSERT_EQ(forwards.points.rows(), backwards.points.rows());
  EXPECT_EQ(squared_distance(forwards.points.values(), backwards.points.values()), 0);
  EXPECT_NEAR(real(forwards.points.rows()), 500, 90);
}

TEST(Survey, KeepsTheDigitsOfAVarianceUnderAnOffset) {
  Matrix points(3001, 1);
  for (std::size_t i = 0; i < points.rows(); ++i) points[i][0] = 1e12 + real(i);
  const Spread column = draw({points}, 100).columns[0];
  EXPECT_NEAR(column.squares / column.weight / ((square(3001) - 1) / 12), 1, 1e-7);
}

TEST(Survey, FindsTheFewDistinctRowsAmongManyTies) {
  Matrix points(50000, 1);
  for (std::size_t i = 0; i < 20; ++i) points[i * 999][0] = real(i);
  const Survey found = draw({points}, 500);
  const Sample sample = take_sample(found, 500, Frame::identity(1));
  EXPECT_EQ(sample.size(), 20U);
  EXPECT_EQ(sum(sample.weights), 50000);
}

TEST(Sample, WeightsStandForAllTheRows) {
  Random random(12, 0);
  const Matrix points = samples::normal(30000, 2, random);
  std::vector<double> weights(points.rows());
  for (double& weight : weights) weight = std::exp(2 * random.normal());
  const Sample sample = take_sample(draw({points, weights}, 4000), 1000, Frame::identity(2));
  EXPECT_NEAR(sum(sample.weights) / sum(weights), 1, 0.1);
}

TEST(Tempering, CapsOnlyTheHeavyRows) {
  std::vector<double> weights(200, 1.0);
  weights[3] = 1e9;
  const std::vector<double> capped = tempered(weights);
  EXPECT_NEAR(capped[3] / sum(capped), 0.04, 1e-12);
  EXPECT_EQ(capped[4], 1);
}

TEST(Components, FindAPlantedDirectionInNarrowAndWideData) {
  Random random(13, 0);
  for (const std::size_t d : {5U, 80U}) {
    Matrix direction = samples::normal(1, d, random);
    normalise(direction[0]);
    Matrix points = samples::normal(600, d, random);
    for (std::size_t i = 0; i < points.rows(); ++i)
      add_scaled(points[i], i % 2 == 0 ? 10 : -10, direction[0]);
    const Components found =
        principal_components(points, std::vector(600, 1.0), std::vector(d, 0.0));
    EXPECT_GT(std::abs(dot(found.axes[0], direction[0])), 0.998);
    EXPECT_NEAR(found.variances[0], 101, 3);
    EXPECT_NEAR(dot(found.axes[0], found.axes[1]), 0, 1e-12);
  }
}

TEST(Neighbours, MatchBruteForce) {
  Random random(14, 0);
  const Matrix points = samples::normal(300, 3, random);
  const auto found = nearest_neighbours(points, 6, {});
  for (std::size_t i = 0; i < points.rows(); ++i) {
    std::vector<double> distances(points.rows());
    for (std::size_t k = 0; k < distances.size(); ++k)
      distances[k] = squared_distance(points[i], points[k]);
    const auto expected = sorted_order(distances);
    for (std::size_t k = 0; k < 6; ++k) EXPECT_EQ(found[i][k].to, expected[k + 1]);
  }
}

}  // namespace
}  // namespace midline
