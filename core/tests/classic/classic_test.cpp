#include "midline/classic.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>
#include <thread>

#include "classic/spline_sums.hpp"
#include "midline/error.hpp"
#include "samples.hpp"

namespace midline::classic {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

std::vector<double> values_of(const Matrix& matrix) {
  return {matrix.values().begin(), matrix.values().end()};
}

double squared_distance_to_segment(Point x, Point from, Point to) {
  double along = 0;
  for (std::size_t j = 0; j < x.size(); ++j) along += (x[j] - from[j]) * (to[j] - from[j]);
  const double share = std::clamp(along / squared_distance(from, to), 0.0, 1.0);
  double total = 0;
  for (std::size_t j = 0; j < x.size(); ++j)
    total += square(x[j] - from[j] - share * (to[j] - from[j]));
  return total;
}

TEST(ClassicProjection, MatchesBruteForce) {
  Random random(1, 0);
  const Matrix s = samples::random_walk(300, 3, random);
  const Matrix x = samples::random_walk(500, 3, random);
  const Projection found = project_to_curve(x, s, 0);
  for (std::size_t i = 0; i < x.rows(); ++i) {
    double best = kInfinity;
    for (std::size_t k = 0; k + 1 < s.rows(); ++k)
      best = std::min(best, squared_distance_to_segment(x[i], s[k], s[k + 1]));
    EXPECT_NEAR(found.dist_ind[i], best, 1e-9);
    EXPECT_NEAR(squared_distance(x[i], found.s[i]), best, 1e-9);
  }
}

TEST(ClassicProjection, StretchesTheEndsAndCutsCorners) {
  const Matrix s(2, {0, 0, 1, 0, 1, 1});
  const Projection found = project_to_curve(Matrix(2, {2, 9, -9, 0, 3, 8}), s, 2);
  EXPECT_THAT(values_of(found.s), ElementsAre(1, 3, -2, 0, 1, 3));
  EXPECT_THAT(found.ord, ElementsAre(1, 0, 2));
  EXPECT_THAT(found.lambda, Pointwise(DoubleNear(1e-12), {std::sqrt(18), 0.0, std::sqrt(18)}));
}

TEST(ClassicProjection, OrdersManyRowsAndKeepsTiesInTheirOrder) {
  Random random(2, 0);
  const Matrix x = samples::normal(30'000, 2, random);
  std::vector<double> keys(x.rows());
  for (std::size_t i = 0; i < x.rows(); ++i) keys[i] = std::clamp(x[i][0], -1.0, 1.0);
  std::vector<std::size_t> order(x.rows());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return keys[a] < keys[b]; });
  EXPECT_EQ(project_to_curve(x, Matrix(2, {-1, 0, 1, 0}), 0).ord, order);
}

TEST(ClassicSpline, HasSmoothSplinesNumberOfKnots) {
  std::vector<std::size_t> counts;
  for (const unsigned m : {49U, 50U, 51U, 100U, 200U, 800U, 1000U, 3200U, 10'000U, 1'000'000U})
    counts.push_back(knot_count(m));
  EXPECT_THAT(counts, ElementsAre(49, 49, 50, 62, 99, 140, 144, 200, 205, 215));
}

// For three even points the roughness of the natural spline is 12 (f0 - 2 f1 + f2)^2.
TEST(ClassicSpline, UsesTheExactPenalty) {
  const std::vector<double> lambda = {0, 1, 2};
  const double pull = 2 * 0.12 / (1 + 6 * 0.12);
  const Smoothed found = smooth(lambda, Matrix(1, {0, 1, 0}), SmoothSpline{.lambda = 0.01});
  EXPECT_THAT(values_of(found.values), Pointwise(DoubleNear(1e-12), {pull, 1 - 2 * pull, pull}));
}

TEST(ClassicSmoothers, ReproduceALine) {
  Random random(3, 0);
  const Matrix line = samples::normal(200, 1, random);
  std::vector<double> sorted = values_of(line);
  std::sort(sorted.begin(), sorted.end());
  for (const Smoother& smoother :
       std::vector<Smoother>{SmoothSpline{}, SmoothSpline{.df = {}}, Lowess{}}) {
    EXPECT_THAT(values_of(smooth(line.values(), line, smoother).values),
                Pointwise(DoubleNear(1e-6), sorted));
  }
}

TEST(ClassicFit, RecoversTheOrderWithTheSameBitsOnAnyThreads) {
  const auto cloud = samples::around(samples::parabola, 12'000, 3, 0.05, 4);
  for (const Options& options :
       std::vector<Options>{{},
                            {.approx_points = 100},
                            {.maxit = 2, .smoother = Lowess{.f = 0.2}},
                            {.maxit = 2, .smoother = SmoothSpline{.df = {}}},
                            {.textbook = true}}) {
    const Result one = principal_curve(cloud.points, options, {}, {.threads = 1});
    const Result three = principal_curve(cloud.points, options, {}, {.threads = 3});
    EXPECT_GT(samples::rank_agreement(one.lambda, cloud.truth), 0.99);
    EXPECT_EQ(one.lambda, three.lambda);
    EXPECT_EQ(one.dist, three.dist);
    EXPECT_THAT(predict(one.model, cloud.points).lambda, Pointwise(DoubleNear(1e-9), one.lambda));
  }
}

TEST(ClassicFit, KeepsTheRadiusAndTheLengthOfACircle) {
  const auto cloud = samples::around(samples::circle, 1000, 3, 0.05, 5);
  const Result fit = principal_curve(cloud.points, {.smoother = PeriodicLowess{}});
  for (std::size_t i = 0; i < fit.s.rows(); ++i)
    EXPECT_NEAR(std::sqrt(dot(fit.s[i], fit.s[i])), 1, 0.06);
  EXPECT_NEAR(fit.lambda[fit.ord.back()], 2 * std::numbers::pi, 0.15);
}

TEST(ClassicFit, CallsBackOnTheCallingThreadAndCanBeCancelled) {
  const auto cloud = samples::around(samples::parabola, 12'000, 2, 0.05, 6);
  const auto caller = std::this_thread::get_id();
  const SmootherFunction own = [&](std::span<const double> lambda, std::span<const double> column) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    return select(column, sorted_order(lambda));
  };
  EXPECT_TRUE(principal_curve(cloud.points, {.smoother = own}, {}, {.threads = 3}).converged);
  EXPECT_THROW(principal_curve(cloud.points, {}, {}, {.poll = [] { throw std::range_error(""); }}),
               std::range_error);
}

TEST(ClassicPrediction, GoesOnBeforeTheFirstRowAndRefusesADamagedModel) {
  const Matrix x(2, {0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 6, 0});
  Result fit = principal_curve(x, {.start = Matrix(2, {0, 0, 6, 0})});
  EXPECT_THAT(predict(fit.model, Matrix(2, {2.5, 7, -1, 1})).lambda,
              Pointwise(DoubleNear(1e-9), {2.5, -1.0}));
  fit.model.lambda.pop_back();
  EXPECT_THROW(predict(fit.model, x), InputError);
}

}  // namespace
}  // namespace midline::classic
