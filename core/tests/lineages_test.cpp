#include "midline/lineages.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>

#include "fork.hpp"
#include "midline/error.hpp"

namespace midline {
namespace {

using Paths = std::vector<std::vector<std::size_t>>;
using samples::Fork;
using testing::HasSubstr;
using testing::ThrowsMessage;

bool same_bits(const Matrix& a, const Matrix& b) {
  return a.values().size() == b.values().size() &&
         std::memcmp(a.values().data(), b.values().data(), a.values().size_bytes()) == 0;
}

double distance_at(const Curve& curve, double position, std::vector<double> point) {
  point.resize(curve.dimensions());
  return std::sqrt(squared_distance(curve.at(std::vector{position})[0], point));
}

TEST(Lineages, RecoverTheArcLengthsOfAFork) {
  const Fork fork(450, 4, 0.02, 0.7, 2);
  const Lineages found = lineages(fork.points, fork.options());
  ASSERT_EQ(found.tree.data().paths, (Paths{{0, 1, 2, 3}, {0, 1, 4, 5}}));
  EXPECT_THAT(found.warnings, testing::IsEmpty());
  for (std::size_t i = 0; i < fork.truth.size(); ++i) {
    const std::size_t own = i % 3 == 2 ? 1 : 0;
    EXPECT_NEAR(found.rows.mean_position[i], fork.truth[i], 0.12);
    if (fork.truth[i] < 0.8) {
      EXPECT_THAT(found.rows.weights[i], testing::Each(1));
      EXPECT_EQ(found.rows.position[i][0], found.rows.position[i][1]);
    } else if (fork.truth[i] > 1.3) {
      EXPECT_EQ(found.rows.weights[i][own], 1);
      EXPECT_TRUE(std::isnan(found.rows.position[i][1 - own]));
    }
  }
}

TEST(Lineages, AreOneSmoothCurveUntilTheyPart) {
  const Fork fork(450, 2, 0.03, 1.2, 1);
  const Tree tree = lineages(fork.points, fork.options()).tree;
  const double shared = tree.shared_length(0, 1);
  EXPECT_NEAR(shared, 0.95, 0.15);
  const std::vector<double> stem = {0, shared / 2, 0.999 * shared};
  EXPECT_TRUE(same_bits(tree.data().curves[0].at(stem), tree.data().curves[1].at(stem)));
  for (const double side : {1.0, -1.0}) {
    const Curve& curve = tree.data().curves[side > 0 ? 0 : 1];
    const Matrix across = curve.tangent(std::vector{shared - 1e-7, shared + 1e-7});
    EXPECT_LT(squared_distance(across[0], across[1]), 1e-9);
    EXPECT_LT(distance_at(curve, 0, {0, 0}), 0.1);
    EXPECT_LT(distance_at(curve, curve.length(), {1 + std::cos(1.2), side * std::sin(1.2)}), 0.1);
  }
}

// The arms' centres are 0.4 apart, and each is 1 from the stem's.
TEST(Lineages, TellBranchesThatStartTogetherFromAChain) {
  const Fork fork(450, 3, 0.03, 0.4, 1);
  EXPECT_EQ(lineages(fork.points, fork.options()).tree.data().paths, (Paths{{0, 1}, {0, 2}}));
}

TEST(Lineages, LeaveARootInTheMiddleFromItsCentre) {
  const Fork fork(600, 2, 0.02, 0.7, 3);
  const Tree tree = lineages(fork.points, fork.options("1")).tree;
  ASSERT_EQ(tree.data().paths, (Paths{{1, 2, 3, 4, 5}, {1, 2, 6, 7, 8}, {1, 0}}));
  for (const Curve& curve : tree.data().curves) EXPECT_LT(distance_at(curve, 0, {0.5, 0}), 0.04);
  EXPECT_EQ(tree.shared_length(0, 2), 0);
  EXPECT_GT(tree.shared_length(0, 1), 0.3);
}

TEST(Lineages, ReachARootAndALeafOfOneRow) {
  Fork fork(450, 2, 0.03, 0.7, 1);
  fork.points.append(std::vector{-0.5, 0.3});
  fork.points.append(std::vector{2.2, 0.9});
  fork.clusters.insert(fork.clusters.end(), {3, 4});
  LineageOptions options = fork.options("3");
  EXPECT_EQ(lineages(fork.points, options).tree.data().paths.at(0).at(1), 0U);
  options.ends = {"4"};
  const Tree tree = lineages(fork.points, options).tree;
  ASSERT_EQ(tree.data().paths, (Paths{{3, 0, 1, 4}, {3, 0, 2}}));
  const Curve& curve = tree.data().curves[0];
  EXPECT_LT(distance_at(curve, 0, {-0.5, 0.3}), 0.15);
  EXPECT_LT(distance_at(curve, curve.length(), {2.2, 0.9}), 0.15);
}

TEST(Lineages, TakeAClusterBesideTheStemIntoItUnlessItIsAnEnd) {
  Fork fork(900, 2, 0.08, 0.8, 3);
  for (std::size_t i = 0; i < fork.clusters.size(); ++i) {
    if (fork.clusters[i] == 1 && fork.points[i][1] > 0.04) fork.clusters[i] = 9;
  }
  LineageOptions options = fork.options();
  const Lineages found = lineages(fork.points, options);
  EXPECT_EQ(found.tree.size(), 2U);
  EXPECT_THAT(found.warnings, testing::Contains(HasSubstr("\"9\"")));
  options.ends = {"9"};
  EXPECT_EQ(lineages(fork.points, options).tree.data().paths.back().back(), 9U);
}

TEST(Lineages, KeepTheirLeavesBesideAClusterOfOneRowInManyColumns) {
  Fork fork(450, 10, 0.1, 0.7, 2);
  fork.clusters[1] = 6;
  const Tree tree = lineages(fork.points, fork.options()).tree;
  EXPECT_EQ(tree.size(), 2U);
}

TEST(Lineages, TakeAScatteredClusterAsUnlabelled) {
  Fork fork(450, 20, 0.05, 0.7, 2);
  std::fill_n(fork.clusters.begin(), 12, -1);
  const Lineages unlabelled = lineages(fork.points, fork.options());
  std::fill_n(fork.clusters.begin(), 12, 6);
  const Lineages found = lineages(fork.points, fork.options());
  EXPECT_EQ(found.tree.data().paths, (Paths{{0, 1, 2, 3}, {0, 1, 4, 5}}));
  EXPECT_THAT(found.warnings, testing::ElementsAre(HasSubstr("\"6\" are scattered")));
  EXPECT_GT(samples::rank_agreement(found.rows.mean_position, unlabelled.rows.mean_position),
            0.9999);
}

TEST(Lineages, AreNotDrawnToAnUnlabelledBranch) {
  Fork fork(450, 2, 0.03, 0.7, 2);
  std::ranges::replace_if(
      fork.clusters, [](int k) { return k > 3; }, -1);
  const Lineages found = lineages(fork.points, fork.options());
  EXPECT_NEAR(found.tree.data().curves[0].length(), 2, 0.1);
  for (std::size_t i = 2; i < fork.truth.size(); i += 3)
    EXPECT_TRUE(fork.truth[i] < 1.3 || found.rows.outlier[i] == 1);
  EXPECT_THAT(found.warnings, testing::ElementsAre(HasSubstr("unlabelled rows are outliers")));
}

// The last cluster is equally far from two others, so chance decides which it follows.
TEST(Lineages, SplitTheSupportOfATie) {
  Random random(3, 0);
  Matrix points;
  std::vector<std::int32_t> clusters;
  for (int k = 0; k < 40; ++k) {
    const double x = 0.1 * random.normal();
    const double y = 0.1 * random.normal();
    for (const double side : {1.0, -1.0}) {
      points.append(std::vector{x, side * y});
      points.append(std::vector{1 + x, side * (1 + y)});
      points.append(std::vector{2.5 + x, side * y});
      clusters.insert(clusters.end(), {0, side > 0 ? 1 : 2, 3});
    }
  }
  LineageOptions options;
  options.clusters = clusters;
  options.labels = {"root", "up", "down", "last"};
  options.root_label = "root";
  const Lineages found = lineages(points, options);
  for (const Edge& edge : found.tree.data().edges)
    EXPECT_NEAR(edge.support, edge.to == 3 ? 0.5 : 1, edge.to == 3 ? 0.2 : 0.05);
  EXPECT_NEAR(found.rivals.at(0).support, 0.5, 0.2);
  EXPECT_EQ(found.verdict.trust, Trust::kDoubtful);
  EXPECT_THAT(found.warnings, testing::Contains(HasSubstr("\"last\" follows")));
}

TEST(Lineages, FindClustersThatForkOnlyWhereTheRowsDo) {
  LineageOptions options;
  options.resamples = 0;
  for (const double angle : {0.0, 0.7}) {
    const Fork fork(600, 3, 0.06, angle, 1);
    options.root_rows = {index_of_min(fork.truth)};
    const Lineages found = lineages(fork.points, options);
    EXPECT_EQ(found.tree.size(), angle == 0 ? 1U : 2U);
    EXPECT_EQ(found.clusters[options.root_rows[0]], 0);
    EXPECT_GT(samples::rank_agreement(found.rows.mean_position, fork.truth), 0.98);
  }
}

TEST(Lineages, DependOnNeitherThreadsNorRowOrder) {
  Fork fork(300, 5, 0.05, 0.7, 2);
  LineageOptions options = fork.options();
  options.threads = 1;
  const Lineages first = lineages(fork.points, options);
  std::ranges::reverse(fork.clusters);
  options.threads = 3;
  const Lineages second = lineages(reversed_rows(fork.points), options);
  EXPECT_TRUE(same_bits(first.rows.position, reversed_rows(second.rows.position)));
  EXPECT_TRUE(same_bits(first.rows.weights, second.tree.project(fork.points).weights));
}

TEST(Lineages, MeetAGivenDf) {
  const Fork fork(300, 2, 0.05, 0.7, 2);
  LineageOptions options = fork.options();
  options.df = 7;
  EXPECT_NEAR(std::ranges::max(lineages(fork.points, options).df), 7, 0.3);
}

TEST(Lineages, ListTheLabelsForAnUnknownRoot) {
  const Fork fork(30, 2, 0.05, 0.7, 1);
  EXPECT_THAT([&] { lineages(fork.points, fork.options("stem")); },
              ThrowsMessage<InputError>(HasSubstr(R"(The labels are "0", "1", "2".)")));
}

TEST(Lineages, AreConsistentOrRefusedOnDegenerateInput) {
  int fitted = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    Random random(seed, 1);
    Matrix points = samples::random_walk(2 + random.below(40), 1 + random.below(5), random);
    const double grain = seed % 3 == 0 ? 3 : 1e-6;
    const double scale = std::pow(10.0, 20 * random.uniform() - 10);
    for (double& value : points.values()) value = std::round(value / grain) * grain * scale;
    LineageOptions options;
    std::vector<std::int32_t> clusters;
    options.labels = {"a", "b", "c", "d", "e", "f", "g"};
    for (std::size_t i = 0; i < points.rows(); ++i) {
      const std::size_t k = seed % 2 == 0 ? random.below(8) : 8 * i / points.rows();
      clusters.push_back(static_cast<std::int32_t>(k) - 1);
    }
    if (seed % 5 != 0) options.clusters = clusters;
    options.root_rows = {points.rows() - 1};
    options.resamples = 2;
    try {
      const Lineages found = lineages(points, options);
      const Assignment& rows = found.rows;
      ++fitted;
      for (std::size_t i = 0; i < points.rows(); ++i) {
        const bool placed = std::isfinite(rows.mean_position[i]);
        ASSERT_TRUE(placed || found.tree.data().islands.rows() > 0) << seed;
        ASSERT_EQ(std::ranges::max(rows.weights[i]), placed ? 1 : 0) << seed;
        ASSERT_TRUE(std::isfinite(rows.distance[i])) << seed;
      }
    } catch (const InputError& error) {
      using testing::HasSubstr;
      EXPECT_THAT(error.what(), testing::AnyOf(HasSubstr("distinct rows"), HasSubstr("same centre"),
                                               HasSubstr("no cluster")))
          << seed;
    }
  }
  EXPECT_GT(fitted, 90);
}

}  // namespace
}  // namespace midline
