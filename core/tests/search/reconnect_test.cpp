#include "search/reconnect.hpp"

#include <gtest/gtest.h>

#include "samples.hpp"

namespace midline {
namespace {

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
