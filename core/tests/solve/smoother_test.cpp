#include <gtest/gtest.h>

#include "samples.hpp"
#include "solve/smoother.hpp"
#include "support/banded.hpp"

namespace midline {
namespace {

TEST(Banded, SolvesAndInvertsOpenAndCyclicSystems) {
  constexpr std::size_t kSize = 11;
  Random random(10, 0);
  for (const bool cyclic : {false, true}) {
    Banded banded(kSize, 3, cyclic);
    Matrix dense(kSize, kSize);
    for (std::size_t i = 0; i < kSize; ++i) {
      for (std::size_t j = i; j <= i + 3 && (cyclic || j < kSize); ++j) {
        banded(i, j) = dense[i][j % kSize] = dense[j % kSize][i] =
            random.uniform() + (i == j ? 6 : 0);
      }
    }
    const BandedFactor factor(banded);
    Matrix identity = dense;
    factor.solve(identity);
    Matrix inverse = identity;
    factor.solve(inverse);
    const Banded band = factor.inverse_band();
    for (std::size_t i = 0; i < kSize; ++i) {
      for (std::size_t j = 0; j < kSize; ++j) EXPECT_NEAR(identity[i][j], i == j ? 1 : 0, 1e-13);
      for (std::size_t j = i; j <= i + 3 && (cyclic || j < kSize); ++j)
        EXPECT_NEAR(band(i, j), inverse[i][j % kSize], 1e-13);
    }
  }
}

/// Rows spread evenly, with a total weight of 1.
std::vector<double> even_powers(std::size_t spans) {
  std::vector<double> powers(spans * 8);
  for (std::size_t k = 0; k < powers.size(); k += 2) powers[k] = 1 / real(k % 8 + 1) / real(spans);
  return powers;
}

TEST(Smoother, TraceOnALoopIsTheSumOfItsFourierFilter) {
  constexpr double kPenalty = 1e-6;
  double expected = 0;
  for (int mode = -1000; mode <= 1000; ++mode)
    expected += 1 / (1 + kPenalty * std::pow(2 * std::numbers::pi * mode, 4));
  const auto powers = even_powers(400);
  EXPECT_NEAR(Smoother({Matrix(400, 1), true}, 1, powers, kPenalty).leverage().trace(powers),
              expected, 1e-3);
}

TEST(Smoother, FindsThePenaltyForADf) {
  const Spline basis{Matrix(63, 1)};
  const auto powers = even_powers(60);
  for (const double df : {2.01, 5.0, 40.0}) {
    const Smoother smoother(basis, 3, powers, Smoother::penalty_for(df, basis, 3, powers));
    EXPECT_NEAR(smoother.leverage().trace(powers), df, 1e-4);
  }
}

TEST(Resample, EvensTheSpeedAndKeepsTheShape) {
  Spline uneven{Matrix(23, 2)};
  for (std::size_t k = 0; k < 23; ++k) {
    const auto [x, y] = samples::circle(square(real(k + 5) / 40));
    assign(uneven.coefficients[k], std::array{x, y});
  }
  const Path before = uneven.path();
  const Path after = resample(before, 40).path();
  for (std::size_t piece = 0; piece < 40; ++piece)
    EXPECT_NEAR(after.speed({piece, 0.3}) * 80 / after.length(), 1, 1e-4);
  for (const double position : {0.0, 0.77, before.length()}) {
    EXPECT_LT(squared_distance(before.extended_point(position), after.extended_point(position)),
              1e-10);
  }
}

}  // namespace
}  // namespace midline
