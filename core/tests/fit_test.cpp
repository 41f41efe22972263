#include <gtest/gtest.h>

#include <stdexcept>
#include <thread>

#include "midline/midline.hpp"
#include "samples.hpp"

namespace midline {
namespace {

TEST(Fit, RecoversASpiralWithoutRaisingTheCriterion) {
  const auto cloud = samples::around(samples::spiral, 400, 2, 0.04, 20);
  const Fit found = fit(cloud.points);
  EXPECT_GT(samples::rank_agreement(found.rows.position, cloud.truth), 0.999);
  EXPECT_TRUE(found.converged());
  EXPECT_TRUE(std::is_sorted(found.trace.rbegin(), found.trace.rend()));
  EXPECT_EQ(found.trace.back(), found.criterion.total);
}

TEST(Fit, FindsTheSelfConsistentCircle) {
  FitOptions options;
  options.closed = true;
  options.df = 10;
  const Fit found = fit(samples::around(samples::circle, 12000, 2, 0.2, 21).points, options);
  EXPECT_NEAR(found.curve.length() / (2 * std::numbers::pi), 1.0202, 0.006);
  EXPECT_NEAR(found.df, 10, 0.01);
}

TEST(Fit, GivesTheSameBitsWithAnyNumberOfThreads) {
  const auto cloud = samples::around(samples::parabola, 40000, 2, 0.05, 22);
  FitOptions options;
  options.threads = 1;
  const Fit alone = fit(cloud.points, options);
  options.threads = 5;
  const Fit shared = fit(cloud.points, options);
  EXPECT_EQ(alone.rows.position, shared.rows.position);
  EXPECT_EQ(alone.trace, shared.trace);
}

TEST(Fit, ReportsTheCriterionOfItsOwnCurve) {
  const auto cloud = samples::around(samples::parabola, 300, 40, 0.05, 23);
  FitOptions options;
  options.loss = Loss::kSquared;
  options.penalty = 0.1;
  const Fit found = fit(cloud.points, options);
  EXPECT_NEAR(criterion(cloud.points, found.curve, 0.1).total / found.criterion.total, 1, 1e-9);
  for (const Candidate& candidate : found.candidates) {
    EXPECT_GE(candidate.criterion.total, found.criterion.total * (1 - 1e-12));
    EXPECT_FALSE(candidate.dropped_early);
  }
}

TEST(Fit, KeepsAnOversmoothedBendNearItsRows) {
  const auto cloud = samples::around(samples::spiral, 200, 2, 0.04, 24);
  for (const double penalty : {0.1, 10.0, 1e3}) {
    FitOptions options;
    options.penalty = penalty;
    const Matrix vertices = fit(cloud.points, options).curve.vertices();
    for (const double value : vertices.values()) ASSERT_LT(std::abs(value), 2.5) << penalty;
  }
}

TEST(Fit, ShowsEveryStepOnTheCallingThread) {
  const auto caller = std::this_thread::get_id();
  std::vector<Step> steps;
  const Observer observer{[&](const Step& step) {
                            EXPECT_EQ(std::this_thread::get_id(), caller);
                            steps.push_back(step);
                          },
                          {}};
  const auto cloud = samples::around(samples::parabola, 200, 2, 0.05, 25);
  const Fit found = fit(cloud.points, {}, observer);
  EXPECT_TRUE(std::is_sorted(steps.begin(), steps.end(),
                             [](const Step& a, const Step& b) { return a.fraction < b.fraction; }));
  EXPECT_EQ(steps.back().start, found.start);
  EXPECT_NEAR(steps.back().curve.length(), found.curve.length(), 1e-9);
  EXPECT_EQ(fit(cloud.points).rows.position, found.rows.position);
}

TEST(Fit, IsCancelledByAThrowFromTheObserver) {
  int polls = 0;
  const Observer observer{{}, [&] {
                            if (++polls == 4) throw std::runtime_error("stop");
                          }};
  EXPECT_THROW(fit(samples::around(samples::parabola, 500, 2, 0.05, 26).points, {}, observer),
               std::runtime_error);
}

TEST(Fit, NamesTheFirstMissingValue) {
  Matrix points = samples::around(samples::parabola, 30000, 2, 0.05, 27).points;
  points[29000][0] = points[12345][1] = kNaN;
  try {
    fit(points);
    FAIL();
  } catch (const InputError& error) {
    EXPECT_EQ(error.row(), 12345U);
    EXPECT_EQ(error.column(), 1U);
    EXPECT_NE(std::string(error.cause()).find("2 rows"), std::string::npos);
  }
}

}  // namespace
}  // namespace midline
