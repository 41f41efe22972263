#include "search/choice.hpp"

#include <gtest/gtest.h>

#include "search/closure.hpp"
#include "search/searched.hpp"
#include "search/strands.hpp"
#include "search/thickness.hpp"

namespace midline {
namespace {

using samples::around;
using samples::Searched;
using Xy = std::pair<double, double>;

Xy line(double u) { return {4 * u, 0}; }

/// Out along y = 0.15 and back along y = -0.15, with a jump between them.
Xy two_lanes(double u) { return u < 0.5 ? Xy{8 * u, 0.15} : Xy{8 * (1 - u), -0.15}; }

/// The same, with a half circle for the jump.
Xy hairpin(double u) {
  constexpr double kArm = 4 / (8 + 0.15 * std::numbers::pi);
  if (u < kArm) return {4 * u / kArm, 0.15};
  if (u > 1 - kArm) return {4 * (1 - u) / kArm, -0.15};
  const auto [y, x] = samples::circle((u - kArm) / (1 - 2 * kArm) / 2);
  return {4 + 0.15 * x, 0.15 * y};
}

Xy zigzag(double u) { return {4 * u, 0.5 * samples::circle(6 * u).second}; }

TEST(Crowding, IsHighForATourOfAThickCloudAndNilOnAFilament) {
  Searched thick(around(line, 800, 2, 0.4, 1).points);
  EXPECT_TRUE(is_crowded(thick.along(zigzag, 100)));
  EXPECT_LT(thick.along(line, 5, false, 3).crowding.share, 0.002);
  Searched thin(around(zigzag, 800, 2, 0.01, 1).points);
  EXPECT_LT(thin.along(zigzag, 100).crowding.share, 0.01);
}

TEST(Thickness, IsTheNoiseInItsWidestDirection) {
  auto cloud = around(line, 1500, 4, 0.05, 2);
  for (std::size_t i = 0; i < 1500; ++i) cloud.points[i][2] *= 3;
  Searched rows(cloud.points);
  const Route route = rows.along(line, 5, false, 3);
  EXPECT_NEAR(thickness(route, route, rows.sample.weights()), 0.15, 0.015);
}

TEST(SerialCorrelation, ShowsBendsThatWereCutOff) {
  Searched rows(around(zigzag, 1500, 2, 0.01, 3).points);
  EXPECT_GT(serial_correlation(rows.along(line, 5, false, 3).estimate), 0.8);
  EXPECT_LT(serial_correlation(tuned(rows.along(zigzag, 150), rows.sample).estimate), kStructured);
}

TEST(Strands, TwoLanesAreTwoCopiesOfTheirMiddleAndAHairpinIsNot) {
  Searched lanes(around(two_lanes, 1000, 2, 0.01, 4).points);
  EXPECT_NEAR(
      compare_strands(lanes.along(hairpin, 120), lanes.along(line, 5, false, 3), lanes.sample)
          .copies,
      2, 0.1);
  Searched turn(around(hairpin, 1000, 2, 0.01, 4).points);
  EXPECT_EQ(
      compare_strands(turn.along(hairpin, 120), turn.along(line, 5, false, 3), turn.sample).copies,
      0);
}

TEST(Choice, OnlyARouteThatThinsTheCloudIsDecisive) {
  const auto decided = [](Matrix points) {
    Searched rows(std::move(points));
    return decisive_route({rows.along(line, 5, false, 3), rows.along(zigzag, 100)}, rows.sample);
  };
  EXPECT_EQ(decided(around(zigzag, 800, 2, 0.02, 5).points), 1U);
  EXPECT_EQ(decided(around(line, 800, 2, 0.4, 5).points), std::nullopt);
}

TEST(Choice, TheCentralRouteLiesBetweenTheOthers) {
  Random random(6, 0);
  Searched rows(samples::normal(600, 2, random));
  std::vector<Route> routes;
  for (const double turn : {-0.08, 0.08, 0.0}) {
    const auto [x, y] = samples::circle(turn);
    const auto diameter = [x = x, y = y](double u) { return Xy{(6 * u - 3) * x, (6 * u - 3) * y}; };
    routes.push_back(rows.along(diameter, 5, false, 2.1));
  }
  EXPECT_EQ(most_central(routes, stiff_votes(routes, rows.sample)), 2U);
}

TEST(Closure, TheEndsMeetOnARingAndNotOnAHorseshoe) {
  const auto horseshoe = [](double u) { return samples::circle(0.9 * u); };
  const auto nearly = [](double u) { return samples::circle(0.99 * u); };
  Searched ring(around(samples::circle, 600, 2, 0.05, 7).points);
  EXPECT_TRUE(ends_meet(ring.along(nearly, 30), ring.sample));
  Searched open(around(horseshoe, 600, 2, 0.05, 7).points);
  EXPECT_FALSE(ends_meet(open.along(horseshoe, 30), open.sample));
}

TEST(Closure, ARingDrawnInAFilledCloudIsNoLoop) {
  const auto judge = [](Matrix points) {
    Searched rows(std::move(points));
    const Route open = rows.along([](double u) { return Xy{2 * u - 1, 0}; }, 5, false, 3);
    return is_loop(rows.along(samples::circle, 20, true), open, {open}, rows.sample);
  };
  Random random(8, 0);
  EXPECT_FALSE(judge(samples::normal(600, 2, random)));
  EXPECT_TRUE(judge(around(samples::circle, 600, 2, 0.15, 8).points));
}

}  // namespace
}  // namespace midline
