#include <gtest/gtest.h>

#include "graph/graph.hpp"
#include "graph/tour.hpp"
#include "samples.hpp"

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
    const Matrix found = short_tour(points, false);
    EXPECT_NEAR(sum(found.values()), sum(points.values()), 1e-12);
    EXPECT_LE(cost(found), 1.05 * best);
  }
}

TEST(Tour, EndsAtItsPins) {
  Random random(16, 0);
  Matrix points = samples::normal(30, 2, random);
  points.append(std::array{0.125, 0.0});
  points.append(std::array{0.25, 0.0});
  const Matrix route = short_tour(points, false, 2);
  EXPECT_EQ(route[0][0] + route[31][0], 0.375);
}

TEST(Tour, FollowsALongSpiralThroughThousandsOfStops) {
  const auto coil = [](double u) {
    const auto [x, y] = samples::circle(6 * u);
    return std::pair((1 + 6 * u) * x, (1 + 6 * u) * y);
  };
  const Matrix route = short_tour(samples::around(coil, 3000, 2, 0, 18).points, false);
  std::vector<double> radius(route.rows());
  for (std::size_t k = 0; k < route.rows(); ++k) radius[k] = dot(route[k], route[k]);
  EXPECT_TRUE(std::ranges::is_sorted(radius) || std::ranges::is_sorted(radius, std::greater()));
}

TEST(Graph, NeighboursRecedeFasterAlongALineThanAcrossASheet) {
  Random random(19, 0);
  const auto growth = [&](std::size_t dimensions) {
    return neighbour_growth(nearest_neighbours(samples::normal(800, dimensions, random), 12, {}));
  };
  EXPECT_NEAR(growth(1), 4, 0.6);
  EXPECT_NEAR(growth(2), 2, 0.2);
  EXPECT_LT(growth(5), kSheet);
}

TEST(Graph, CoordinateFollowsASpiralThroughItsSpanningTree) {
  const auto spiral = samples::around(samples::spiral, 400, 2, 0, 17);
  Graph tree(400);
  connect(tree, spiral.points);
  EXPECT_EQ(longest_path(tree).size(), 400U);
  EXPECT_NEAR(samples::rank_agreement(graph_coordinate(tree, false), spiral.truth), 1, 1e-12);
}

}  // namespace
}  // namespace midline
