#include "geometry/simd/kernels.hpp"

#include <gtest/gtest.h>

#include "geometry/projector.hpp"
#include "geometry/spline.hpp"
#include "samples.hpp"

namespace midline {
namespace {

void expect_close(std::span<const double> found, std::span<const double> expected,
                  double tolerance) {
  for (std::size_t k = 0; k < found.size(); ++k) ASSERT_NEAR(found[k], expected[k], tolerance) << k;
}

class Variant : public testing::TestWithParam<const Kernels*> {};

TEST_P(Variant, ProjectsAsThePortableOneDoes) {
  Random random(6, 0);
  for (const std::size_t d : {2U, 3U, 5U, 33U}) {
    for (const std::size_t count : {5U, 20U, 65U, 400U}) {
      const SegmentIndex index(Spline{samples::random_walk(count, d, random)}.path());
      Matrix ours = samples::random_walk(203, d, random);
      Matrix portable = ours;
      std::vector<Foot> feet(ours.rows());
      Projector(index, *GetParam()).project(ours.values(), feet);
      Projector(index, portable_kernels()).project(portable.values(), feet);
      expect_close(ours.values(), portable.values(), 1e-9);
    }
  }
}

TEST_P(Variant, MeasuresArcsAsThePathDoes) {
  Random random(10, 0);
  const Matrix walk = samples::random_walk(30, 2, random);
  for (const Path& path : {Spline{walk}.path(), Path::through(walk, false)}) {
    std::vector<Foot> feet{{{0, -1}}, {path.end()}};
    while (feet.size() < 101)
      feet.push_back({{random.below(path.pieces()), 2 * random.uniform() - 1}});
    std::vector<double> found(feet.size());
    GetParam()->arc_lengths(path, feet.data(), feet.size(), found.data());
    EXPECT_EQ(found[0], 0);
    EXPECT_EQ(found[1], path.length());
    for (std::size_t i = 0; i < feet.size(); ++i)
      EXPECT_NEAR(found[i], path.position(feet[i].place), 1e-12);
  }
}

TEST_P(Variant, AccumulatesAsAPlainLoopDoes) {
  Random random(7, 0);
  constexpr std::size_t kPieces = 4;
  constexpr std::size_t kColumns = 3;
  const Matrix residuals = samples::normal(50, kColumns, random);
  std::vector<Foot> feet(50);
  std::vector<double> weights(50);
  Matrix powers(kPieces, 8);
  Matrix moments(kPieces * kColumns, 4);
  for (std::size_t i = 0; i < feet.size(); ++i) {
    const auto [piece, tau] = feet[i].place = {random.below(kPieces), 2 * random.uniform() - 1};
    weights[i] = random.uniform();
    for (std::size_t k = 0; k < 8; ++k) {
      const double term = weights[i] * std::pow(tau, k);
      powers[piece][k] += term;
      for (std::size_t j = 0; j < kColumns && k < 4; ++j)
        moments[piece * kColumns + j][k] += term * residuals[i][j];
    }
  }
  std::vector<double> found_powers(powers.values().size());
  std::vector<double> found_moments(moments.values().size());
  GetParam()->accumulate(feet.data(), residuals.values().data(), weights.data(), feet.size(),
                         kColumns, found_powers.data(), found_moments.data());
  expect_close(found_powers, powers.values(), 1e-12);
  expect_close(found_moments, moments.values(), 1e-12);
}

TEST_P(Variant, MeasuresDistancesAsAPlainLoopDoes) {
  Random random(8, 0);
  const Matrix columns = samples::normal(5, 3 * kPointBatch, random);
  const Matrix x = samples::normal(1, 5, random);
  std::vector<double> expected(columns.cols());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    for (std::size_t j = 0; j < 5; ++j) expected[i] += square(columns[j][i] - x[0][j]);
  }
  std::vector<double> found(expected.size());
  EXPECT_EQ(GetParam()->squared_distances(x[0].data(), columns.values().data(), found.size(), 5,
                                          found.data()),
            index_of_min(expected));
  expect_close(found, expected, 1e-12);
}

TEST_P(Variant, MultipliesAsAPlainLoopDoes) {
  Random random(9, 0);
  const Matrix left = samples::normal(5, 70, random);
  const Matrix right = samples::normal(70, 39, random);
  Matrix expected(5, 39);
  for (std::size_t i = 0; i < 5; ++i) {
    for (std::size_t k = 0; k < 70; ++k) add_scaled(expected[i], left[i][k], right[k]);
  }
  Matrix found(5, 39);
  GetParam()->multiply(left.values().data(), 70, 1, right.values().data(), 5, 70, 39,
                       found.values().data());
  expect_close(found.values(), expected.values(), 1e-12);
}

// A loop's first and last points must stay equal when they are lifted from the components.
TEST_P(Variant, MultipliesEqualRowsAlike) {
  Random random(10, 0);
  const Matrix row = samples::normal(1, 70, random);
  const Matrix right = samples::normal(70, 43, random);
  Matrix found(5, 43);
  GetParam()->multiply(row.values().data(), 0, 1, right.values().data(), 5, 70, 43,
                       found.values().data());
  EXPECT_TRUE(std::ranges::equal(found[0], found[4]));
}

INSTANTIATE_TEST_SUITE_P(Supported, Variant, testing::ValuesIn(supported_kernels()),
                         [](const auto& variant) { return variant.param->name; });

}  // namespace
}  // namespace midline
