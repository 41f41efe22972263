#include "search/fit_tree.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numbers>

#include "midline/lineages.hpp"
#include "samples.hpp"

namespace midline {
namespace {

/// Labelled rows, with the routes that they were drawn along.
struct Staged {
  Matrix points;
  std::vector<std::int32_t> labels;
  Routes routes;

  [[nodiscard]] std::size_t groups() const {
    return static_cast<std::size_t>(std::ranges::max(labels)) + 1;
  }
};

FittedTree fit_staged(const Staged& data, const FitOptions& options = {}) {
  const LocalSource source(data.points, options, {});
  const Problem problem = prepare(source, options, {});
  const std::vector<Group> groups =
      draw_groups(source.local(), problem.frame, data.labels, data.groups(), 0, problem.workers);
  return fit_tree(problem, groups, data.routes, search_space(completed(problem.drawn), {}));
}

/// Clusters of unequal sizes, each drawn out along an axis of its own. Each lies a step from its
/// parent, at a right angle or less to the last step, and on an axis that no other step takes.
Staged random_tree(std::uint64_t seed) {
  Random random(seed, 0);
  const std::size_t count = 3 + random.below(7);
  Matrix centres(count, count + 1);
  Staged data{{}, {}, {{0}}};
  Routes to = {{0}};
  for (std::size_t k = 1; k < count; ++k) {
    const std::size_t parent = random.below(3) == 0 ? random.below(k) : k - 1;
    assign(centres[k], centres[parent]);
    centres[k][0] += 4 * random.uniform();
    centres[k][k] += 4 + 4 * random.uniform();
    std::erase(data.routes, to[parent]);
    to.push_back(to[parent]);
    to.back().push_back(k);
    data.routes.push_back(to.back());
  }
  for (std::size_t k = 0; k < count; ++k) {
    Matrix axis = samples::normal(1, centres.cols(), random);
    normalise(axis[0]);
    Matrix rows = samples::normal(20 + random.below(120), centres.cols(), random);
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      add_scaled(rows[i], 1, centres[k]);
      add_scaled(rows[i], 2 * random.normal(), axis[0]);
      data.points.append(rows[i]);
      data.labels.push_back(static_cast<std::int32_t>(k));
    }
  }
  return data;
}

std::vector<double> positions_of(std::size_t group, const Staged& data, const Projection& rows) {
  std::vector<double> positions;
  for (std::size_t i = 0; i < data.labels.size(); ++i) {
    if (std::cmp_equal(data.labels[i], group)) positions.push_back(rows.position[i]);
  }
  return positions;
}

/// The commonest label among the 15 rows of a route that come first along a curve, or last.
std::size_t label_at_end(const std::vector<std::size_t>& route, const Staged& data,
                         const Projection& rows, bool last) {
  std::vector<std::size_t> order = sorted_order(rows.position);
  std::erase_if(order,
                [&](std::size_t i) { return std::ranges::count(route, data.labels[i]) == 0; });
  if (last) std::ranges::reverse(order);
  std::vector<double> votes(data.groups());
  for (const std::size_t i : std::span(order).first(15))
    ++votes[static_cast<std::size_t>(data.labels[i])];
  return index_of_max(votes);
}

TEST(FitTree, BeginsInTheRootMeetsTheClustersInOrderAndEndsInTheLeaf) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    const Staged data = random_tree(seed);
    const FittedTree tree = fit_staged(data);
    EXPECT_TRUE(tree.converged());
    EXPECT_THAT(tree.misplaced, testing::IsEmpty());
    for (std::size_t a = 0; a < data.routes.size(); ++a) {
      const auto& route = data.routes[a];
      const Projection rows = tree.curves[a].project(data.points);
      EXPECT_EQ(label_at_end(route, data, rows, false), route.front());
      EXPECT_EQ(label_at_end(route, data, rows, true), route.back());
      std::vector<double> middles;
      for (const std::size_t k : route) {
        std::vector<double> positions = positions_of(k, data, rows);
        middles.push_back(quantile(positions, 0.5));
      }
      EXPECT_TRUE(std::ranges::is_sorted(middles));
    }
  }
}

TEST(FitTree, NeverRaisesTheCriterion) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const std::vector<double> trace = fit_staged(random_tree(seed)).trace;
    ASSERT_GT(trace.size(), 1U);
    EXPECT_TRUE(std::ranges::is_sorted(trace, std::greater{}));
  }
}

/// Two turns, cut into stages. The rows are in their true order.
Staged spiral(std::size_t stages) {
  Random random(stages, 0);
  Staged data{samples::normal(600, 2, random), {}, {std::vector<std::size_t>(stages)}};
  std::iota(data.routes[0].begin(), data.routes[0].end(), 0);
  scale_by(data.points.values(), 0.03);
  for (std::size_t i = 0; i < data.points.rows(); ++i) {
    const double t = real(i) / real(data.points.rows());
    const double angle = 4 * std::numbers::pi * t;
    add_scaled(data.points[i], 0.2 + t, std::array{std::cos(angle), std::sin(angle)});
    data.labels.push_back(static_cast<std::int32_t>(t * real(stages)));
  }
  return data;
}

double row_order(const Curve& curve, const Matrix& points) {
  std::vector<double> truth(points.rows());
  std::iota(truth.begin(), truth.end(), 0);
  return samples::rank_agreement(curve.project(points).position, truth);
}

TEST(FitTree, FollowsCurvedClusters) {
  for (std::size_t stages = 3; stages <= 8; ++stages) {
    const Staged data = spiral(stages);
    EXPECT_GT(row_order(fit_staged(data).curves[0], data.points), 0.998) << stages;
  }
}

TEST(FitTree, FollowsALoneClusterAndIgnoresTheOthers) {
  Staged data = spiral(4);
  data.routes = {{3}};
  // The last half turn, at radii from 0.95 to 1.2.
  EXPECT_NEAR(fit_staged(data).curves[0].length(), 1.075 * std::numbers::pi, 0.2);
  data.labels[0] = 4;
  data.routes = {{4}};
  EXPECT_LT(fit_staged(data).curves[0].project(data.points).distance[0], 1e-5);
}

TEST(FitTree, NamesTheClustersThatNoCurveCanOrder) {
  Staged data = spiral(4);
  for (std::size_t i = 450; i < data.labels.size(); ++i) data.labels[i] = i % 10 == 0 ? 4 : 3;
  data.routes[0].push_back(4);
  EXPECT_THAT(fit_staged(data).misplaced, testing::Contains(4));
}

TEST(FitTree, FollowsTheHeavierOfTwoStrands) {
  Staged data{{}, {}, {{0, 1, 2}}};
  std::vector<double> weights;
  Random random(1, 0);
  for (int i = 0; i < 600; ++i) {
    data.points.append(std::array{i / 20.0, i % 2 + 0.3 * random.normal()});
    data.labels.push_back(i / 200);
    weights.push_back(i % 2 == 0 ? 1e-3 : 3e-3);
  }
  FitOptions options;
  options.weights = weights;
  const Matrix along = fit_staged(data, options).curves[0].at(std::array{5.0, 15.0, 25.0});
  for (std::size_t i = 0; i < along.rows(); ++i) EXPECT_NEAR(along[i][1], 0.75, 0.1);
}

TEST(FitTree, TakesARowOfNoWeightAsAbsent) {
  Staged data = random_tree(3);
  const FittedTree without = fit_staged(data);
  std::vector<double> weights(data.labels.size(), 1);
  data.points.append(std::vector(data.points.cols(), 9.0));
  data.labels.push_back(0);
  weights.push_back(0);
  FitOptions options;
  options.weights = weights;
  EXPECT_NEAR(fit_staged(data, options).curves[0].length(), without.curves[0].length(), 1e-6);
}

TEST(FitTree, UsesRowsThatAllLackAValue) {
  Random random(2, 0);
  Staged data{samples::normal(600, 6, random), {}, {{0, 1, 2, 3}}};
  scale_by(data.points.values(), 0.03);
  for (std::size_t i = 0; i < data.points.rows(); ++i) {
    for (std::size_t j = 0; j < data.points.cols(); ++j)
      data.points[i][j] += std::sin(real(i) / 200 + real(j));
    data.labels.push_back(static_cast<std::int32_t>(i / 150));
  }
  const Matrix whole = data.points;
  for (std::size_t i = 0; i < whole.rows(); ++i) data.points[i][random.below(6)] = kNaN;
  FitOptions options;
  options.missing = Missing::kPartial;
  const Curve curve = fit_staged(data, options).curves[0];
  EXPECT_GT(row_order(curve, whole), 0.999);
  std::vector<double> distances = curve.project(whole).distance;
  EXPECT_LT(quantile(distances, 0.5), 0.03 * std::sqrt(5.0));
}

TEST(FitTree, MeetsAGivenDf) {
  for (const double df : {2.0, 3.0, 6.0, 20.0}) {
    FitOptions options;
    options.df = df;
    EXPECT_NEAR(std::ranges::max(fit_staged(random_tree(1), options).df), df, 0.05);
  }
}

TEST(FitTree, HasFiniteCurvesOnFewRowsWithWildWeightsAndGaps) {
  for (std::uint64_t seed = 0; seed < 90; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed, 2);
    Staged data{samples::random_walk(10 + random.below(40), 2 + random.below(4), random), {}, {}};
    data.routes =
        std::array<Routes, 3>{{{{0, 1, 2}, {0, 1, 3}, {0, 4}}, {{2, 0, 4}}, {{3}}}}[seed % 3];
    std::vector<double> weights;
    for (std::size_t i = 0; i < data.points.rows(); ++i) {
      data.labels.push_back(static_cast<std::int32_t>(i < 5 ? i : random.below(2 + seed % 4)));
      weights.push_back(seed % 2 == 0 ? 1 : std::exp(8 * random.normal()));
      if (seed % 5 < 2 && i > 0) data.points[i][random.below(data.points.cols())] = kNaN;
    }
    FitOptions options;
    options.weights = weights;
    options.missing = Missing::kPartial;
    if (seed % 7 < 2) options.df = 2 + real(random.below(8));
    const FittedTree tree = fit_staged(data, options);
    ASSERT_EQ(tree.curves.size(), data.routes.size());
    EXPECT_TRUE(std::isfinite(sum(tree.df) + tree.blur));
    for (const Curve& curve : tree.curves) EXPECT_GT(curve.length(), 0);
  }
}

TEST(FitTree, GivesLineagesThePlainFindings) {
  Staged data = spiral(8);
  std::erase_if(data.labels, [](int k) { return k > 1; });
  data.labels.resize(data.points.rows(), -1);
  for (std::size_t i = 0; i < data.points.rows(); ++i) data.points[i][0] = real(i);
  LineageOptions options;
  options.clusters = data.labels;
  options.labels = {"early", "late"};
  options.root_label = "early";
  options.df = 400;
  const Lineages found = lineages(data.points, options);
  for (const std::string kind : {"outliers", "unequal_scales"})
    EXPECT_THAT(found.findings, testing::Contains(testing::Field(&Finding::kind, kind)));
  EXPECT_THAT(found.warnings, testing::Contains(testing::HasSubstr("not the 400 asked for")));
}

}  // namespace
}  // namespace midline
