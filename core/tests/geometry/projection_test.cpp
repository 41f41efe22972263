#include <gtest/gtest.h>

#include "geometry/sextic.hpp"
#include "midline/midline.hpp"
#include "samples.hpp"

namespace midline {
namespace {

/// Squared distance over the columns that `x` has.
double apart(Point x, Point y) {
  double total = 0;
  for (std::size_t j = 0; j < x.size(); ++j) total += std::isnan(x[j]) ? 0 : square(x[j] - y[j]);
  return total;
}

void expect_nearest(const Curve& curve, const Matrix& points) {
  std::vector<double> grid(4000);
  for (std::size_t k = 0; k < grid.size(); ++k)
    grid[k] = curve.length() * real(k) / real(grid.size() - 1);
  const Matrix dense = curve.at(grid);
  const Projection found = curve.project(points, {.missing = Missing::kPartial, .poll = {}});
  const Matrix feet = curve.at(found.position);
  for (std::size_t i = 0; i < points.rows(); ++i) {
    double least = kInfinity;
    for (std::size_t k = 0; k < grid.size(); ++k)
      least = std::min(least, apart(points[i], dense[k]));
    EXPECT_LE(found.distance[i], std::sqrt(least) + 1e-10);
    EXPECT_NEAR(found.distance[i], std::sqrt(apart(points[i], feet[i])), 1e-9);
  }
}

TEST(Projection, MatchesBruteForceOnRandomCurves) {
  Random random(2, 0);
  for (const std::size_t d : {1U, 2U, 3U, 7U, 21U}) {
    for (const std::size_t count : {3U, 12U, 60U, 300U}) {
      const Matrix knots = samples::random_walk(count, d, random);
      Matrix points = samples::normal(40, d, random);
      for (std::size_t i = 0; i < points.rows(); ++i)
        add_scaled(points[i], 1, knots[random.below(count)]);
      for (std::size_t i = 0; i < 8 && d > 1; ++i) points[i][random.below(d)] = kNaN;
      for (const bool closed : {false, true}) {
        expect_nearest(Curve::polyline(knots, closed), points);
        if (d > 1) expect_nearest(Curve::spline(knots, closed), points);
      }
    }
  }
}

TEST(Projection, GivesATieToTheSmallerPosition) {
  const Curve valley = Curve::polyline(Matrix(2, {-0.3, 0.3, 0, 0, 0.3, 0.3}));
  EXPECT_NEAR(valley.project(Matrix(2, {0, 0.2})).position[0], 0.2 * std::numbers::sqrt2, 1e-12);
  const Curve box = Curve::polyline(Matrix(2, {0, 0, 1, 0, 1, 1, 0, 1}), true);
  EXPECT_EQ(box.project(Matrix(2, {0.5, 0.5, -1, -1})).position, (std::vector{0.5, 0.0}));
}

TEST(Projection, OfARowDoesNotDependOnTheOthers) {
  Random random(3, 0);
  const Curve curve = Curve::spline(samples::random_walk(30, 3, random));
  const Matrix points = samples::random_walk(300, 3, random);
  const Projection together = curve.project(points);
  for (std::size_t i = 0; i < points.rows(); ++i) {
    EXPECT_EQ(curve.project(MatrixView(points[i].data(), 1, 3, 3, 1)).position[0],
              together.position[i]);
  }
}

TEST(Projection, KeepsSmallDistancesFarFromTheStart) {
  const Curve line = Curve::polyline(Matrix(2, {0, 0, 1e8, 0}));
  EXPECT_NEAR(line.project(Matrix(2, {9e7, 1e-6})).distance[0], 1e-6, 1e-9);
}

TEST(Sextic, GlobalMinimumBeatsAGrid) {
  Random random(4, 0);
  for (int round = 0; round < 500; ++round) {
    Slope slope{};
    for (std::size_t k = 0; k < slope.size(); ++k) slope[k] = random.normal() * real(1 + k * k);
    const double found = rise(slope, global_minimum(slope));
    for (int k = -100; k <= 100; ++k) ASSERT_LE(found, rise(slope, k / 100.0) + 1e-12);
  }
}

}  // namespace
}  // namespace midline
