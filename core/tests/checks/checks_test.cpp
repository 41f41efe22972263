#include <gtest/gtest.h>

#include "geometry/comparison.hpp"
#include "midline/midline.hpp"
#include "samples.hpp"

namespace midline {
namespace {

Fitted fitted(const Matrix& points, const FitOptions& options = {}) {
  const Fit found = fit(points, options);
  return {found.curve, found.penalty, found.stop};
}

std::optional<Finding> finding(const std::string& kind, const Matrix& points,
                               const FitOptions& options = {}) {
  for (const Finding& found : diagnose(points, fitted(points, options), options).findings) {
    if (found.kind == kind) return found;
  }
  return std::nullopt;
}

std::vector<std::size_t> rows_of(const std::optional<Finding>& found) {
  return found ? found->rows : std::vector<std::size_t>();
}

Matrix arc(std::size_t rows = 200) {
  return samples::around(samples::parabola, rows, 2, 0.04, 40).points;
}

TEST(Diagnose, FindsNothingOnACleanArcAndEveryStartAgrees) {
  const Matrix points = arc();
  const Fit found = fit(points);
  const Diagnosis diagnosis = diagnose(points, {found.curve, found.penalty}, {});
  EXPECT_TRUE(diagnosis.findings.empty());
  EXPECT_NEAR(diagnosis.starts[0].criterion.total / found.criterion.total, 1, 1e-6);
  EXPECT_EQ(diagnosis.starts[1].group, 0U);
  EXPECT_TRUE(std::is_sorted(diagnosis.smoothing.begin(), diagnosis.smoothing.end(),
                             [](const Refit& a, const Refit& b) { return a.df < b.df; }));
}

TEST(Diagnose, BlamesTheStartOrTheSmoothingThatWasGiven) {
  const Matrix spiral = samples::around(samples::spiral, 300, 2, 0.03, 41).points;
  FitOptions options;
  options.starts = {"pca"};
  EXPECT_TRUE(finding("start_sensitive", spiral, options));
  options = {};
  options.df = 3;
  EXPECT_TRUE(finding("underfit", spiral, options));
}

TEST(Diagnose, NamesAStrayRowAsAnOutlierOrAsABend) {
  Matrix points = arc(100);
  points.append(std::array{0.0, -3.0});
  EXPECT_EQ(rows_of(finding("outliers", points)), std::vector<std::size_t>{100});
  FitOptions options;
  options.loss = Loss::kSquared;
  options.df = 10;
  EXPECT_EQ(rows_of(finding("single_point_bend", points, options)), std::vector<std::size_t>{100});
}

TEST(Diagnose, NamesARowOnTheAxisOfAnArcAsTied) {
  Matrix points = arc();
  points.append(std::array{0.0, 0.9});
  EXPECT_EQ(rows_of(finding("tied_projections", points)), std::vector<std::size_t>{200});
}

TEST(Diagnose, SeesTheShapeOfTheCloud) {
  const auto fork = [](double u) {
    const auto [x, y] = samples::circle(std::floor(3 * u) / 3);
    return std::pair{x * std::fmod(3 * u, 1), y * std::fmod(3 * u, 1)};
  };
  const auto halves = [](double u) { return samples::parabola(0.7 * u + (u > 0.5 ? 0.3 : 0)); };
  Random random(42, 0);
  EXPECT_TRUE(finding("branching", samples::around(fork, 300, 2, 0.04, 42).points));
  FitOptions open;
  open.closed = false;
  EXPECT_TRUE(finding("loop", samples::around(samples::circle, 300, 2, 0.04, 42).points, open));
  EXPECT_TRUE(finding("no_curve", samples::normal(300, 2, random)));
  EXPECT_EQ(rows_of(finding("gap", samples::around(halves, 200, 2, 0.02, 42).points)).size(), 2U);
}

TEST(Fit, CarriesTheFindingsThatAreFree) {
  Matrix points = arc();
  FitOptions options;
  options.max_iter = 0;
  options.tol = 0;
  EXPECT_EQ(fit(points, options).findings.at(0).kind, "not_converged");
  for (std::size_t i = 0; i < points.rows(); ++i) points[i][1] *= 0.01;
  EXPECT_EQ(fit(points).findings.at(0).column, 0U);
}

TEST(OrderAgreement, IgnoresDirectionAndOnALoopPhase) {
  const std::vector<double> order = {0, 1, 2, 3, 4, 5};
  const std::vector<double> turned = {2, 1, 0, 5, 4, 3};
  EXPECT_NEAR(Order(order, true).agreement(Order(turned, true)), 1, 1e-12);
  EXPECT_NEAR(Order(order, false).agreement(Order(turned, false)),
              samples::rank_agreement(order, turned), 1e-12);
}

TEST(Bootstrap, IsTheSameWithAnyNumberOfThreads) {
  const Matrix points = arc();
  const Fitted curve = fitted(points);
  FitOptions options;
  options.threads = 1;
  const Matrix alone = interval(bootstrap(points, curve, options, 20), points, 0.9);
  options.threads = 3;
  EXPECT_EQ(squared_distance(alone.values(),
                             interval(bootstrap(points, curve, options, 20), points, 0.9).values()),
            0);
}

TEST(Bootstrap, BandNarrowsAsTheRootOfTheRows) {
  const auto middle_radius = [](std::size_t rows) {
    const Matrix points = arc(rows);
    FitOptions options;
    options.df = 8;
    std::vector<double> radius =
        band(bootstrap(points, fitted(points, options), options, 20), 0.9).radius;
    return quantile(radius, 0.5);
  };
  // The larger set is past the size at which replicates are fitted to a sample.
  EXPECT_NEAR(middle_radius(250) / middle_radius(16000), 8, 3);
}

}  // namespace
}  // namespace midline
