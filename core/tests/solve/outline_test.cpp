#include "solve/outline.hpp"

#include <gtest/gtest.h>

#include "samples.hpp"

namespace midline {
namespace {

/// A stem along the first axis, which forks at 1. Its upper branch forks again at 2.
Spline three_lineages() {
  Outline outline{.routes = {{0, 1, 2}, {0, 1, 3}, {0, 4}},
                  .ends = {3, 3, 2},
                  .middles = {0.5, 1.5, 2.5, 2.5, 1.5},
                  .forks = {1, 2, 0, 0, 0}};
  outline.paths = {Path::through(Matrix(2, {0, 0, 1, 0, 1, 1, 2, 1}), false),
                   Path::through(Matrix(2, {0, 0, 1, 0, 1, 1, 0, 1}), false),
                   Path::through(Matrix(2, {0, 0, 1, 0, 1, -1}), false)};
  return laid(outline, 0.3, 100);
}

/// Gauss-Jordan elimination.
Matrix dense_inverse(Matrix matrix) {
  const std::size_t n = matrix.rows();
  Matrix inverse(n, n);
  for (std::size_t i = 0; i < n; ++i) inverse[i][i] = 1;
  for (std::size_t i = 0; i < n; ++i) {
    scale_by(inverse[i], 1 / matrix[i][i]);
    scale_by(matrix[i], 1 / matrix[i][i]);
    for (std::size_t k = 0; k < n; ++k) {
      if (k == i) continue;
      add_scaled(inverse[k], -matrix[k][i], inverse[i]);
      add_scaled(matrix[k], -matrix[k][i], matrix[i]);
    }
  }
  return inverse;
}

TEST(Outline, IsLaidAsLineagesThatShareTheirSpansUntilTheyFork) {
  const Path tree = three_lineages().path();
  const std::vector<midline::Run>& lineages = tree.skeleton()->lineages;
  const std::vector<double> depths = tree.depths();
  EXPECT_NEAR(depths[*std::ranges::mismatch(lineages[0], lineages[2]).in1], 1, 0.1);
  EXPECT_NEAR(depths[*std::ranges::mismatch(lineages[0], lineages[1]).in1], 2, 0.1);
  EXPECT_NEAR(tree.length(), 5, 0.2);
}

TEST(Outline, HasABandThatSolvesAsADenseMatrixDoes) {
  const Spline tree = three_lineages();
  const std::size_t n = tree.coefficients.rows();
  Random random(1, 0);
  Banded band = tree.band();
  Matrix dense(n, n);
  for (std::size_t span = 0; span < tree.spans(); ++span) {
    const Matrix rows = samples::normal(6, 4, random);
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      for (std::size_t k = 0; k < 16; ++k) {
        const std::size_t a = tree.row(span, k / 4);
        const std::size_t b = tree.row(span, k % 4);
        dense[a][b] += rows[i][k / 4] * rows[i][k % 4];
        if (a <= b) band(a, b) += rows[i][k / 4] * rows[i][k % 4];
      }
    }
  }
  const Matrix expected = dense_inverse(dense);
  const BandedFactor factor(band);
  const Matrix right = samples::normal(n, 1, random);
  Matrix solution = right;
  factor.solve(solution);
  for (std::size_t i = 0; i < n; ++i)
    EXPECT_NEAR(solution[i][0], dot(expected[i], right.values()), 1e-10);
  const Banded inverse = factor.inverse_band();
  for (const auto& rows : tree.skeleton->rows) {
    for (const std::size_t row : rows)
      EXPECT_NEAR(inverse(rows[0], row), expected[rows[0]][row], 1e-10);
  }
}

}  // namespace
}  // namespace midline
