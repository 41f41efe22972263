#include <gtest/gtest.h>

#include <numbers>

#include "geometry/alignment.hpp"
#include "geometry/projector.hpp"
#include "midline/midline.hpp"
#include "samples.hpp"
#include "solve/regression.hpp"

namespace midline {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

/// Laps of a figure of eight, about a place at 60 degrees north if `degrees`.
struct Laps {
  Laps(std::size_t laps, std::size_t each, bool degrees = false) {
    Random random(1, 2);
    for (std::size_t i = 0; i < laps * each; ++i) {
      const double t = real(i) / real(each);
      const double east = std::sin(kTurn * t) + 0.02 * random.normal();
      const double north = std::sin(2 * kTurn * t) / 2 + 0.02 * random.normal();
      // The kilometres in a degree there, on WGS 84.
      points.append(degrees ? std::array{180 + east / 55.8, 60 + north / 111.412}
                            : std::array{east, north});
      time.push_back(t);
      passes.push_back(static_cast<std::int32_t>(i / each));
    }
    options.time = time;
    options.passes = passes;
    if (degrees) options.lonlat = LonLat{};
  }

  Matrix points;
  std::vector<double> time;
  std::vector<std::int32_t> passes;
  FitOptions options;
};

TEST(Guide, FollowsASequenceOutAndBackAndRoundALoop) {
  const Matrix there_and_back(2, {0, 0, 10, 0, 0, 0});
  const Matrix walk(2, {1, 0.1, 6, 0.1, 10, 0.1, 7, 0.1, 2, 0.1});
  const std::vector<Anchor> anchors =
      Guide(Path::through(there_and_back, false), 401).follow(walk, kInfinity);
  const std::array expected = {1.0, 6.0, 10.0, 13.0, 18.0};
  for (std::size_t i = 0; i < expected.size(); ++i)
    EXPECT_NEAR(anchors[i].position, expected[i], 0.06);

  const Matrix corners(2, {0, 0, 1, 0, 1, 1, 0, 1});
  const Matrix lap_and_a_half(2, {0.5, 0, 1, 0.5, 0.5, 1, 0, 0.5, 0.5, 0, 1, 0.5, 0.5, 1});
  const auto round = Guide(Path::through(corners, true), 400).follow(lap_and_a_half, kInfinity);
  EXPECT_NEAR(round.back().position - round.front().position, 6, 1e-6);
}

TEST(ProjectBetween, FindsTheNearestPointOfAStretch) {
  Random random(3, 4);
  const Path loop = Path::through(samples::normal(12, 3, random), true);
  std::vector<double> point(3);
  for (int trial = 0; trial < 50; ++trial) {
    Matrix row = samples::normal(1, 3, random);
    const double from = random.uniform() * loop.length();
    const double span = random.uniform() * loop.length();
    double least = kInfinity;
    for (int k = 0; k <= 2000; ++k) {
      loop.point(loop.place(from + span * k / 2000), point);
      least = std::min(least, squared_distance(point, row[0]));
    }
    const Foot foot = project_between(loop, row[0], loop.place(from), loop.place(from + span));
    EXPECT_NEAR(std::sqrt(foot.squared_distance), std::sqrt(least), 0.01);
  }
}

TEST(CrossValidation, FindsManyLapsAndLeavesNoiseAlone) {
  Random random(5, 6);
  for (const double amplitude : {0.0, 1.0}) {
    Observations given{.points = {}, .weights = {}, .at = {}, .length = 1999, .rows = 2000};
    for (int i = 0; i < 2000; ++i)
      given.add(std::array{amplitude * std::sin(kTurn * i / 50) + 0.1 * random.normal()}, 1, i);
    const Regression line = cross_validated(given);
    EXPECT_NEAR(line.squares / (given.rows - line.df), 0.01, 0.0015);
    EXPECT_EQ(line.df > 6, amplitude > 0);
  }
}

TEST(Time, GivesTheSameBitsWithAnyNumberOfThreads) {
  Laps laps(3, 300);
  laps.options.threads = 1;
  const Fit alone = fit(laps.points, laps.options);
  laps.options.threads = 3;
  EXPECT_EQ(fit(laps.points, laps.options).rows.position, alone.rows.position);
  EXPECT_TRUE(alone.curve.closed());
  EXPECT_NEAR(alone.curve.length(), 6.097, 0.06);
}

TEST(Time, IsCheckedAndProfiledOnTheGlobe) {
  const Laps laps(3, 300, true);
  const Fit found = fit(laps.points, laps.options);
  EXPECT_NEAR(found.curve.length(), 6097, 60);
  const Fitted fitted{found.curve, found.penalty};
  EXPECT_EQ(diagnose(laps.points, fitted, laps.options).verdict.trust, Trust::kSound);
  Matrix bounds = interval(bootstrap(laps.points, fitted, laps.options, 10), laps.points, 0.9,
                           {Missing::kError, 1, {}, laps.time, laps.passes});
  for (std::size_t i = 0; i < bounds.rows(); ++i) EXPECT_LT(bounds[i][1] - bounds[i][0], 100);
  Profile along = profile(found.curve, found.rows.position, found.rows.distance);
  EXPECT_NEAR(quantile(along.width, 0.5), 2 * 1.96 * 20, 10);
}

TEST(ReadTimes, PutsDatesClocksAndStagesInOrder) {
  using Texts = std::vector<std::string>;
  EXPECT_EQ(read_times(Texts{"1970-01-02", "2000-03-01T01:00:00.5+01:00", "1970/1/1 0:01 -0130"}),
            (std::vector<double>{86'400, 951'868'800.5, 5460}));
  EXPECT_EQ(read_times(Texts{" 1:02:03", "10:00"}), (std::vector<double>{3723, 36'000}));
  EXPECT_EQ(read_times(Texts{"E7.5", "E10"}), (std::vector<double>{7.5, 10}));
  EXPECT_EQ(read_times(Texts{"day -1", "day 2"}), (std::vector<double>{-1, 2}));
  for (const char* text : {"13/5/2025 8:00", "5/13/25 8:00 AM", "13.05.2025 08:00",
                           "13 May 2025 8:00", "May 13, 2025 8:00", "13-May-25 08:00"})
    EXPECT_EQ(read_times(Texts{text}), read_times(Texts{"2025-05-13 08:00"})) << text;
  EXPECT_TRUE(std::isnan(read_times(Texts{"NA"})[0]));
  for (const Texts& texts :
       {Texts{"01/02/2020", "02/01/2020"}, Texts{"2023-02-29"}, Texts{"12 h", "2 d"}})
    EXPECT_THROW(read_times(texts), InputError);
}

}  // namespace
}  // namespace midline
