#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numbers>

#include "midline/lineages.hpp"
#include "samples.hpp"
#include "search/clusters/branches.hpp"
#include "search/clusters/cheapest_tree.hpp"

namespace midline {
namespace {

using Paths = std::vector<std::vector<std::size_t>>;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::Not;

auto has_finding(const std::string& kind) { return Contains(Field(&Finding::kind, kind)); }

/// Rows along straight stretches in a plane, each stretch with a label.
struct Stretches {
  void add(std::int32_t label, std::array<double, 2> from, std::array<double, 2> to,
           std::size_t rows = 60) {
    for (std::size_t i = 0; i < rows; ++i) {
      std::vector<double> row = part_way(from, to, random.uniform());
      for (double& value : row) value += 0.05 * random.normal();
      points.append(row);
      clusters.push_back(label);
    }
  }

  [[nodiscard]] LineageOptions options() const {
    LineageOptions result;
    result.clusters = clusters;
    for (int k = 0; k <= std::ranges::max(clusters); ++k)
      result.labels.push_back(std::to_string(k));
    result.root_label = std::string("0");
    result.resamples = 20;
    return result;
  }

  Random random{5, 0};
  Matrix points;
  std::vector<std::int32_t> clusters;
};

Stretches two_lines() {
  Stretches rows;
  for (int k = 0; k < 6; ++k) {
    const double y = k < 3 ? 0 : 3;
    rows.add(k, {k % 3 * 1.0, y}, {k % 3 + 1.0, y});
  }
  return rows;
}

TEST(Clusters, StayOffTheTreeWhereNoRowsJoinThem) {
  const Stretches rows = two_lines();
  LineageOptions options = rows.options();
  const Lineages found = lineages(rows.points, options);
  EXPECT_EQ(found.tree.data().paths, (Paths{{0, 1, 2}}));
  ASSERT_EQ(found.findings.at(0).kind, "disconnected");
  EXPECT_THAT(found.findings[0].clusters, ElementsAre(3, 4, 5));
  for (std::size_t i = 0; i < rows.clusters.size(); ++i)
    EXPECT_EQ(std::isnan(found.rows.mean_position[i]), rows.clusters[i] >= 3);

  options.ends = {"5"};
  EXPECT_THAT(lineages(rows.points, options).findings, Not(has_finding("disconnected")));
}

TEST(Clusters, JoinAcrossGapsThatAreAllAlike) {
  Stretches rows;
  for (int k = 0; k < 5; ++k) rows.add(k, {k * (2 + 0.2 * k), 0}, {k * (2 + 0.2 * k), 0});
  EXPECT_EQ(lineages(rows.points, rows.options()).tree.data().paths, (Paths{{0, 1, 2, 3, 4}}));
}

TEST(Clusters, GetATreeForEachRootHoweverItIsNamed) {
  const Stretches rows = two_lines();
  LineageOptions options = rows.options();
  options.other_roots = {"3"};
  const Paths both = {{0, 1, 2}, {3, 4, 5}};
  const Lineages found = lineages(rows.points, options);
  EXPECT_EQ(found.tree.data().paths, both);
  for (std::size_t i = 0; i < rows.clusters.size(); ++i)
    EXPECT_NEAR(found.rows.mean_position[i], rows.points[i][0], 0.2);

  options.root_label.reset();
  options.other_roots.clear();
  options.root_rows = {0, 1, 2, 180, 181};
  EXPECT_EQ(lineages(rows.points, options).tree.data().paths, both);
  options.root_rows = {0, 1, 2, 60, 61};
  EXPECT_EQ(lineages(rows.points, options).tree.data().paths, (Paths{{0, 1, 2}}));
}

TEST(Clusters, AreSplitWhereALabelSpansTwoBranches) {
  Stretches rows;
  rows.add(0, {0, 0}, {1, 0});
  for (const double side : {1.0, -1.0}) {
    rows.add(1, {1, 0}, {1.5, 0.5 * side});
    rows.add(2, {1.5, 0.5 * side}, {2, side});
  }
  const Lineages found = lineages(rows.points, rows.options());
  EXPECT_THAT(found.labels, ElementsAre("0", "1", "2 (1)", "2 (2)"));
  EXPECT_THAT(found.sources, ElementsAre(0, 1, 2, 2));
  EXPECT_EQ(found.tree.data().paths, (Paths{{0, 1, 2}, {0, 1, 3}}));
  EXPECT_THAT(found.findings, has_finding("split_cluster"));
  for (std::size_t i = 0; i < rows.clusters.size(); ++i) {
    if (rows.clusters[i] != 2) continue;
    EXPECT_EQ(found.clusters[i] == found.clusters.back(), rows.points[i][1] < 0);
  }
}

TEST(Clusters, AreALoopOnlyOnceTheRingCloses) {
  const auto corner = [](int k) {
    return std::array{std::cos(k * std::numbers::pi / 3), std::sin(k * std::numbers::pi / 3)};
  };
  Stretches rows;
  for (int k = 0; k < 5; ++k) rows.add(k, corner(k), corner(k + 1));
  EXPECT_THAT(lineages(rows.points, rows.options()).findings, Not(has_finding("loop")));
  rows.add(5, corner(5), corner(6));
  const Lineages found = lineages(rows.points, rows.options());
  const auto loop = std::ranges::find(found.findings, "loop", &Finding::kind);
  ASSERT_NE(loop, found.findings.end());
  EXPECT_THAT(loop->clusters, testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5));
}

// Each cluster is half a turn, and its centre is nearest to that of the next but one.
TEST(Clusters, FollowASpiralThoughEachIsCurved) {
  Stretches rows;
  for (int i = 0; i < 1200; ++i) {
    const double t = rows.random.uniform();
    const double angle = 4 * std::numbers::pi * t;
    const std::array at = {2 * (0.3 + t) * std::cos(angle), 2 * (0.3 + t) * std::sin(angle)};
    rows.add(static_cast<std::int32_t>(4 * t), at, at, 1);
  }
  EXPECT_EQ(lineages(rows.points, rows.options()).tree.data().paths, (Paths{{0, 1, 2, 3}}));
}

/// Infinite unless `parent` is a tree from cluster 0.
double whole_cost(const TreeCosts& costs, const std::vector<std::size_t>& parent) {
  double total = 0;
  for (std::size_t k = 1; k < parent.size(); ++k) {
    std::size_t top = k;
    for (std::size_t step = 0; step < parent.size(); ++step) top = parent[top];
    if (top != 0) return kInfinity;
    const std::size_t from = parent[k];
    total += costs.link(from, k) + (from == 0 ? 0 : costs.detour(parent[from], from, k));
    if (std::ranges::count(parent, k) == 0) total += costs.leaf(parent[from], from, k);
  }
  return total;
}

TEST(CheapestTree, IsNearlyAlwaysTheCheapestOfAllTrees) {
  constexpr std::size_t kClusters = 6;
  int matched = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed, 0);
    const Matrix centres = samples::normal(kClusters, 3, random);
    std::vector<Group> groups;
    for (std::size_t k = 0; k < kClusters; ++k) {
      Matrix points = samples::normal(20, 3, random);
      for (std::size_t i = 0; i < points.rows(); ++i) add_scaled(points[i], 4, centres[k]);
      groups.push_back({std::move(points), std::vector(20, 1.0)});
    }
    const TreeCosts costs(Layout(groups), groups, 0, {});
    double least = kInfinity;
    std::vector<std::size_t> parent(kClusters);
    for (std::size_t code = 0; code < 7776; ++code) {
      for (std::size_t k = 1, rest = code; k < kClusters; ++k, rest /= kClusters)
        parent[k] = rest % kClusters;
      least = std::min(least, whole_cost(costs, parent));
    }
    const double found = whole_cost(costs, cheapest_tree(costs, {{0}}, {0, 1, 2, 3, 4, 5}).parent);
    ASSERT_LT(found, kInfinity);
    matched += found < least + 1e-6 ? 1 : 0;
  }
  EXPECT_GE(matched, 17);
}

TEST(Branches, AreTheArmsOfAStarAndHoldEachRowOnce) {
  for (int arms = 1; arms <= 4; ++arms) {
    Stretches rows;
    rows.add(0, {-1, 0}, {-1, 0}, 1);
    rows.add(0, {-1, 0}, {0, 0}, 150);
    for (int k = 0; k < arms; ++k) rows.add(0, {0, 0}, {std::cos(k - 1.5), std::sin(k - 1.5)}, 150);
    int tips = 0;
    std::vector<int> held(rows.points.rows());
    for (const Branch& branch : find_branches(rows.points, 0, {}).branches) {
      tips += branch.children.empty() ? 1 : 0;
      for (const std::size_t row : branch.rows) ++held[row];
    }
    EXPECT_EQ(tips, arms);
    EXPECT_THAT(held, testing::Each(1));
  }
}

}  // namespace
}  // namespace midline
