#include "midline/tree.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>
#include <utility>
#include <vector>

#include "midline/error.hpp"

namespace midline {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::IsNan;

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

/// A polyline whose frame takes (x, y) to ((x - 100) / 2, y).
Curve line(std::vector<double> vertices) {
  return Curve({.degree = 1,
                .closed = false,
                .points = Matrix(2, std::move(vertices)),
                .centre = {100, 0},
                .scale = {2, 1},
                .cutoff = {1, 1}});
}

/// A fork from cluster 0, and the lone root 3 along y = 10.
TreeData two_trees() {
  return {.paths = {{0, 1}, {0, 2}, {3}},
          .curves = {line({0, 0, 3, 0, 6, -4}), line({0, 0, 3, 0, 6, 4}), line({0, 10, 5, 10})},
          .edges = {{0, 1, 1}, {0, 2, 1}},
          .blur = 0.25};
}

Assignment place(const Tree& tree, std::vector<double> rows) {
  ProjectOptions options;
  options.missing = Missing::kPartial;
  return tree.project(Matrix(2, std::move(rows)), options);
}

std::vector<double> row_of(const Matrix& matrix, std::size_t row) {
  return {matrix[row].begin(), matrix[row].end()};
}

TEST(Forest, MeasuresEachRowFromItsOwnRoot) {
  const Assignment rows = place(Tree(two_trees()), {102, 0.5, 108, 10.5});
  const auto near = [](double value) { return DoubleNear(value, 1e-9); };
  EXPECT_THAT(row_of(rows.position, 0), ElementsAre(near(1), near(1), IsNan()));
  EXPECT_THAT(row_of(rows.position, 1), ElementsAre(IsNan(), IsNan(), near(4)));
  EXPECT_THAT(rows.distance, Each(near(0.5)));
}

TEST(Forest, SharesNoLengthBetweenTreesEvenWhereTheirCurvesCoincide) {
  TreeData data = two_trees();
  data.curves[2] = data.curves[0];
  const Tree tree(data);
  EXPECT_NEAR(tree.shared_length(0, 1), 3, 1e-9);
  EXPECT_EQ(tree.shared_length(0, 2), 0);
}

TEST(Forest, RefusesAClusterInTwoTrees) {
  for (const std::vector<std::size_t>& third : {std::vector<std::size_t>{1}, {0}, {3, 1}, {3, 0}}) {
    TreeData data = two_trees();
    data.paths[2] = third;
    if (third.size() > 1) data.edges.push_back({third[0], third[1], 1});
    EXPECT_THROW(Tree{data}, InputError) << testing::PrintToString(third);
  }
}

TEST(Forest, NeedsTheSecondFileVersionOnlyForSeveralRootsOrIslands) {
  TreeData data = two_trees();
  EXPECT_EQ(Tree(data).file_version(), 2);
  data.paths.pop_back();
  data.curves.pop_back();
  EXPECT_EQ(Tree(data).file_version(), 1);
  data.islands = Matrix(2, {20, 20});
  EXPECT_EQ(Tree(data).file_version(), 2);
}

TEST(Islands, TakeTheRowsThatAreNearerToThemThanToEveryCurve) {
  TreeData data = two_trees();
  const Tree without(data);
  data.islands = Matrix(2, {12, 0, -3, 5});
  std::mt19937_64 engine(1);
  std::uniform_real_distribution<double> uniform(-15, 15);
  std::vector<double> values;
  for (int i = 0; i < 3000; ++i)
    values.insert(values.end(), {100 + 2 * uniform(engine), uniform(engine)});

  const Assignment before = place(without, values);
  const Assignment after = place(Tree(data), values);
  EXPECT_EQ(after.distance, before.distance);
  int taken = 0;
  for (std::size_t i = 0; i < after.distance.size(); ++i) {
    const double x = (values[2 * i] - 100) / 2;
    const double y = values[2 * i + 1];
    if (std::min(std::hypot(x - 12, y), std::hypot(x + 3, y - 5)) < before.distance[i]) {
      ++taken;
      EXPECT_THAT(row_of(after.position, i), Each(IsNan()));
      EXPECT_THAT(row_of(after.weights, i), Each(0));
      EXPECT_THAT(after.mean_position[i], IsNan());
      EXPECT_EQ(after.outlier[i], 1);
    } else {
      EXPECT_EQ(after.mean_position[i], before.mean_position[i]);
      EXPECT_EQ(after.outlier[i], before.outlier[i]);
    }
  }
  EXPECT_GT(taken, 300);
  EXPECT_LT(taken, 2700);
}

TEST(Islands, JudgeARowByTheCoordinatesThatItHas) {
  TreeData data = two_trees();
  data.islands = Matrix(2, {20, 30});
  const Assignment rows =
      place(Tree(data), {kMissing, 29, 139, kMissing, kMissing, 10.5, kMissing, kMissing});
  EXPECT_THAT(rows.mean_position, ElementsAre(IsNan(), IsNan(), testing::Ge(0), IsNan()));
  EXPECT_THAT(rows.outlier, ElementsAre(1, 1, 0, 0));
  EXPECT_NEAR(rows.distance[0], 19, 1e-9);
}

TEST(Islands, MustBeFiniteAndHaveTheColumnsOfTheCurves) {
  for (const Matrix& islands : {Matrix(3, {1, 2, 3}), Matrix(2, {1, kMissing})}) {
    TreeData data = two_trees();
    data.islands = islands;
    EXPECT_THROW(Tree{data}, InputError);
  }
}

}  // namespace
}  // namespace midline
