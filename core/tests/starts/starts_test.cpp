#include <gtest/gtest.h>

#include "../samples.hpp"
#include "starts/graph.hpp"
#include "starts/reconnect.hpp"
#include "starts/tour.hpp"

namespace midline {
namespace {

double cost(const Matrix& route) {
  double total = 0;
  for (std::size_t k = 1; k < route.rows(); ++k) total += squared_distance(route[k - 1], route[k]);
  return total;
}

TEST(Tour, IsNearlyTheBestOfAllOrders) {
  Random random(15, 0);
  for (int round = 0; round < 10; ++round) {
    const Matrix points = samples::normal(7, 2, random);
    std::vector<std::size_t> order = {0, 1, 2, 3, 4, 5, 6};
    double best = kInfinity;
    do {
      best = std::min(best, cost(select_rows(points, order)));
    } while (std::next_permutation(order.begin(), order.end()));
    const Matrix found = short_tour(points, false, {});
    EXPECT_NEAR(sum(found.values()), sum(points.values()), 1e-12);
    EXPECT_LE(cost(found), 1.05 * best);
  }
}

TEST(Tour, EndsAtItsPins) {
  Random random(16, 0);
  const Matrix route = short_tour(samples::normal(30, 2, random), false, {{0.125, 0}, {0.25, 0}});
  EXPECT_EQ(route[0][0] + route[31][0], 0.375);
}

TEST(Graph, CoordinateFollowsASpiralThroughItsSpanningTree) {
  const auto spiral = samples::around(samples::spiral, 400, 2, 0, 17);
  Graph tree(400);
  connect(tree, spiral.points);
  EXPECT_EQ(longest_path(tree).size(), 400U);
  EXPECT_NEAR(samples::rank_agreement(graph_coordinate(tree, false), spiral.truth), 1, 1e-12);
}

TEST(Reconnect, GoesStraightThroughACrossing) {
  // A figure of eight, and the route round its outline that turns aside at the crossing.
  Matrix through;
  Matrix aside;
  for (int k = 0; k < 80; ++k) {
    const double x = samples::circle(k / 80.0).second;
    const double y = samples::circle(k / 40.0).second / 2;
    through.append(std::array{x, y});
    aside.append(std::array{x, k < 40 ? y : -y});
  }
  const auto mended = reconnected(Path::through(aside, true), 15, 2);
  ASSERT_TRUE(mended);
  const Matrix route = mended.value_or(Matrix());
  double area = 0;
  for (std::size_t k = 0; k < route.rows(); ++k) {
    const Point next = route[(k + 1) % route.rows()];
    area += route[k][0] * next[1] - next[0] * route[k][1];
  }
  EXPECT_NEAR(area, 0, 0.1);  // the lobes now turn opposite ways
  EXPECT_FALSE(reconnected(Path::through(through, true), 15, 2));
}

}  // namespace
}  // namespace midline
