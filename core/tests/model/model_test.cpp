#include <gtest/gtest.h>

#include "model/loss.hpp"
#include "model/positions.hpp"
#include "samples.hpp"

namespace midline {
namespace {

TEST(Loss, ItsWeightIsItsSlope) {
  for (const double squared : {0.3, 1.2, 2.0, 5.0}) {
    const double slope =
        (robust_pull(squared + 1e-6, 1).loss - robust_pull(squared, 1).loss) / 1e-6;
    EXPECT_NEAR(robust_pull(squared, 1).weight, slope, 1e-5);
  }
}

Path segment(double length) { return Path::through(Matrix(1, {0, length}), false); }

TEST(Positions, EvenRowsHaveTheUniformDensity) {
  std::vector<double> positions(400);
  for (std::size_t k = 0; k < 400; ++k) positions[k] = 5 * (real(k) + 0.5) / 400;
  const std::vector<double> ones(400, 1);
  const std::vector<double> widths(400, 0.01);
  const auto density = position_density(positions, ones, widths, segment(5), 10);
  for (std::size_t k = 20; k < 380; ++k) ASSERT_NEAR(density[k], 0.2, 0.015);
}

TEST(Positions, OnlyAnEmptyStretchIsCharged) {
  std::vector<double> positions(200);
  for (std::size_t k = 0; k < 200; ++k) positions[k] = real(k);
  const std::vector<double> ones(200, 1);
  EXPECT_EQ(charge_for_gaps(positions, ones, ones, segment(199)), 0);
  for (std::size_t k = 100; k < 200; ++k) positions[k] += 100;
  EXPECT_GT(charge_for_gaps(positions, ones, ones, segment(299)), 0);
}

}  // namespace
}  // namespace midline
